package dev.bloomery.redis;

/**
 * An add may have reached Redis, but its answer cannot be had. Adding the keys again is safe, and
 * may call them seen although this add was their first: treat each as possibly new.
 */
public final class AddOutcomeUnknownException extends RedisFilterException {
  private static final long serialVersionUID = 1;

  AddOutcomeUnknownException(String name) {
    super(describe(name, "its reply was lost, and Redis no longer remembers it"));
  }

  AddOutcomeUnknownException(String name, RedisFilterException failure) {
    super(describe(name, String.valueOf(failure.getMessage())), failure);
  }

  private static String describe(String name, String reason) {
    return "the outcome of an add to '" + name + "' is unknown: " + reason;
  }
}
