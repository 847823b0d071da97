package dev.bloomery.redis;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A filter in Redis cannot do what was asked. If the client failed, that is the cause. */
public sealed class RedisFilterException extends RuntimeException
    permits AddOutcomeUnknownException,
        FilterExistsException,
        FilterLostException,
        NoSuchFilterException,
        RemoveOutcomeUnknownException {
  private static final long serialVersionUID = 1;

  /** Redis's error code. */
  private final @Nullable String refusal;

  /** Whether trying again may help. */
  private final boolean isTransient;

  /** Reports a failure that has no cause and no error code. */
  public RedisFilterException(String message) {
    this(message, null, null, false);
  }

  /** Reports a failure with its cause, its {@link #refusal} and whether it {@link #isTransient}. */
  public RedisFilterException(
      String message, @Nullable Throwable cause, @Nullable String refusal, boolean isTransient) {
    super(message, cause);
    this.refusal = refusal;
    this.isTransient = isTransient;
  }

  /**
   * Returns the code of the error with which Redis refused the call, such as {@code NOAUTH}, {@code
   * WRONGPASS}, {@code NOPERM}, {@code OOM} or {@code READONLY}. A refused add or removal has
   * changed nothing. There is no code if Redis did not answer, or was not at fault.
   */
  public Optional<String> refusal() {
    return Optional.ofNullable(refusal);
  }

  /** Returns whether it is a broken connection, or a state of the server that will pass. */
  public boolean isTransient() {
    return isTransient;
  }

  static String reasonOf(Throwable failure) {
    return failure.getMessage() == null ? failure.toString() : failure.getMessage();
  }
}
