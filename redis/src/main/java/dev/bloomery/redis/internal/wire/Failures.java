package dev.bloomery.redis.internal.wire;

import dev.bloomery.redis.FilterLostException;
import dev.bloomery.redis.RedisFilterException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns what a client or the server reports into the public exceptions. */
public final class Failures {
  /** An error starts with its code, but Redis 6 wraps one that a script met in a plain ERR. */
  private static final Pattern CODE = Pattern.compile("(?:ERR .*: -)?([A-Z]{3,})\\b");

  /** Inside a script, an ACL's refusal has no code of its own. */
  private static final Pattern SCRIPT_DENIED =
      Pattern.compile("user executing the script|ACL failure in script");

  private static final Set<String> TRANSIENT_CODES =
      Set.of("LOADING", "TRYAGAIN", "CLUSTERDOWN", "MASTERDOWN", "BUSY");

  private Failures() {}

  public static RedisFilterException of(String message, Throwable cause) {
    return new RedisFilterException(message, cause, null, false);
  }

  /** Reports an error that the server sent. */
  public static RedisFilterException ofRefusal(Throwable error) {
    String text = reasonOf(error);
    Matcher stated = CODE.matcher(text);
    String code =
        SCRIPT_DENIED.matcher(text).find()
            ? "NOPERM"
            : stated.lookingAt() ? stated.group(1) : "ERR";
    return new RedisFilterException(
        "Redis refused: " + text, error, code, TRANSIENT_CODES.contains(code));
  }

  /** Reports a connection that broke or could not be made. */
  public static RedisFilterException ofOutage(Throwable failure) {
    return new RedisFilterException("Redis failed: " + reasonOf(failure), failure, null, true);
  }

  public static RedisFilterException ofClient(Throwable failure) {
    return of("Redis failed: " + reasonOf(failure), failure);
  }

  /** Reports a client's failure, as a refusal if any of its causes is the client's type for one. */
  public static RedisFilterException ofClient(Throwable failure, Class<?> refusal, boolean outage) {
    Throwable error = find(failure, refusal);
    return error != null ? ofRefusal(error) : outage ? ofOutage(failure) : ofClient(failure);
  }

  public static RedisFilterException ofTimeout(Duration limit, TimeoutException cause) {
    return of("Redis did not answer within " + limit.toMillis() + " ms", cause);
  }

  public static RedisFilterException ofInterrupt(InterruptedException interrupt) {
    Thread.currentThread().interrupt();
    return of("interrupted while waiting for Redis", interrupt);
  }

  public static FilterLostException ofLostKey(String name, String key) {
    return new FilterLostException(
        name, "the Redis key " + key + " was evicted, expired or deleted; build the filter again");
  }

  public static FilterLostException ofOtherKeys(String name) {
    return new FilterLostException(
        name,
        "it was replaced by a filter of another kind, other keys or another seed; open it again");
  }

  public static FilterLostException ofRollback(String name) {
    return new FilterLostException(
        name,
        "Redis lost writes in a restart or a failover, so keys that were added may read as absent;"
            + " build the filter again, or accept the rollback");
  }

  public static boolean isRefusal(RedisFilterException failure, String code) {
    return failure.refusal().filter(code::equals).isPresent();
  }

  /** Returns the first of a failure and its causes that is of a type, if any. */
  public static @Nullable Throwable find(@Nullable Throwable failure, Class<?> type) {
    return failure == null || type.isInstance(failure) ? failure : find(failure.getCause(), type);
  }

  private static String reasonOf(Throwable failure) {
    return Objects.requireNonNullElseGet(failure.getMessage(), failure::toString);
  }
}
