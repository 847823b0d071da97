package dev.bloomery.spark.internal.keys;

/** A value is not what its column's keys accept. */
public final class RefusedKeyException extends IllegalArgumentException {
  RefusedKeyException(KeyColumn column, IllegalArgumentException refusal) {
    super("column `" + column.name() + "`: " + refusal.getMessage());
  }

  /** The message says where it is from, and a table may have millions of them. */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
