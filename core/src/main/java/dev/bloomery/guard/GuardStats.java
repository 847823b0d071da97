package dev.bloomery.guard;

/**
 * What a guard has done since it was made. Each lookup counts as exactly one of rejected, passed,
 * not loaded, failed open and unconfirmed.
 *
 * @param rejected lookups of absent keys, kept from the loader unless sampled or shadowed
 * @param passed lookups of keys that the filter holds, or that a confirming query found
 * @param passedButAbsent those of the passed that found nothing: false positives and deleted keys
 * @param notLoaded lookups that went through because the filter was not loaded yet, or had lost
 *     writes and awaited a rebuild
 * @param failedOpen lookups that went through because the filter could not answer
 * @param unconfirmed lookups that went through because their miss could not be confirmed
 * @param confirmingQueries queries that asked the database about a batch of misses
 * @param overdueWrites writes to a shared filter that outlasted its grace period
 */
public record GuardStats(
    long rejected,
    long passed,
    long passedButAbsent,
    long notLoaded,
    long failedOpen,
    long unconfirmed,
    long confirmingQueries,
    long overdueWrites) {}
