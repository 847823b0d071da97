package dev.bloomery.redis;

/**
 * A removal may have reached Redis, but its answer cannot be had. Do not repeat it: a second one
 * could erase other keys, while a key that stays behind is only a false positive.
 */
public final class RemoveOutcomeUnknownException extends RedisFilterException {
  private static final long serialVersionUID = 1;

  /** Names the filter, and what kept the answer away. */
  public RemoveOutcomeUnknownException(String name, Throwable failure) {
    super(
        "the outcome of a removal from '" + name + "' is unknown: " + reasonOf(failure),
        failure,
        null,
        false);
  }
}
