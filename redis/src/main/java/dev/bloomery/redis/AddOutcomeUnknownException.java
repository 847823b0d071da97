package dev.bloomery.redis;

/**
 * An add may have reached Redis, but its answer cannot be had. Adding the keys again is safe, and
 * may call them seen although this add was their first: treat each as possibly new.
 */
public final class AddOutcomeUnknownException extends RedisFilterException {
  private static final long serialVersionUID = 1;

  /** Names the filter, and what kept the answer away. */
  public AddOutcomeUnknownException(String name, Throwable failure) {
    super(
        "the outcome of an add to '" + name + "' is unknown: " + reasonOf(failure),
        failure,
        null,
        false);
  }
}
