package dev.bloomery.redis;

/** Redis already has a filter of the given name, which was left as it is. */
public final class FilterExistsException extends RedisFilterException {
  private static final long serialVersionUID = 1;

  /** Names the filter. */
  public FilterExistsException(String name) {
    super("Redis already has a filter named '" + name + "'");
  }
}
