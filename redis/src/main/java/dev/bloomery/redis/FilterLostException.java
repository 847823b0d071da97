package dev.bloomery.redis;

/**
 * A part of a filter was evicted, expired, deleted or rolled back, so its answers could be false
 * negatives.
 */
public final class FilterLostException extends RedisFilterException {
  private static final long serialVersionUID = 1;

  /** Names the filter, and says what it lost. */
  public FilterLostException(String name, String reason) {
    super("filter lost: '" + name + "': " + reason);
  }
}
