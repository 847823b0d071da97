package dev.bloomery.redis;

/** A filter in Redis cannot do what was asked. If the client failed, that is the cause. */
public sealed class RedisFilterException extends RuntimeException
    permits AddOutcomeUnknownException,
        FilterExistsException,
        FilterLostException,
        NoSuchFilterException {
  private static final long serialVersionUID = 1;

  RedisFilterException(String message) {
    super(message);
  }

  RedisFilterException(String message, Throwable cause) {
    super(message, cause);
  }

  static RedisFilterException ofClient(Throwable failure) {
    String reason = failure.getMessage() == null ? failure.toString() : failure.getMessage();
    return new RedisFilterException("Redis failed: " + reason, failure);
  }

  static RedisFilterException ofInterrupt(InterruptedException interrupt) {
    Thread.currentThread().interrupt();
    return new RedisFilterException("interrupted while waiting for Redis", interrupt);
  }
}
