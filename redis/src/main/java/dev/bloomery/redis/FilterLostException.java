package dev.bloomery.redis;

/** A part of a filter was evicted, expired or deleted, so its answers could be false negatives. */
public final class FilterLostException extends RedisFilterException {
  private static final long serialVersionUID = 1;

  FilterLostException(String name, String reason) {
    super("filter lost: '" + name + "': " + reason);
  }

  static FilterLostException ofOtherKeys(String name) {
    return new FilterLostException(
        name, "it was replaced by a filter of other keys or another seed; open it again");
  }

  static FilterLostException ofKey(KeyNames names, String key) {
    return new FilterLostException(
        names.filter(),
        "the Redis key " + key + " was evicted, expired or deleted; build the filter again");
  }
}
