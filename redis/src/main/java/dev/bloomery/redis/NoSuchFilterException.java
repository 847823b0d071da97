package dev.bloomery.redis;

/** Redis has no filter of the given name. */
public final class NoSuchFilterException extends RedisFilterException {
  private static final long serialVersionUID = 1;

  /** Names the filter. */
  public NoSuchFilterException(String name) {
    super("Redis has no filter named '" + name + "'");
  }
}
