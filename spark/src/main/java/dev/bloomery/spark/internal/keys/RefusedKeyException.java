package dev.bloomery.spark.internal.keys;

import org.jspecify.annotations.Nullable;

/** A value is not what its column's keys accept. */
public final class RefusedKeyException extends IllegalArgumentException {
  RefusedKeyException(Field field, @Nullable String problem) {
    super("column `" + field.column() + "`: " + problem);
  }

  /** The message says where it is from, and a table may have millions of them. */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
