package dev.bloomery.spark.internal.lookup;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** What a SQL function asks about a filter and a key. Only the first is for users to call. */
public enum LookupFunction {
  /** Whether the filter may hold the key. */
  CONTAINS("bloomery_contains", "contains"),
  /** The same, for rows that come in the order of their segments. */
  SEGMENT_CONTAINS("bloomery_internal_segment_contains", "segmentContains"),
  /** Which segment has the key's bits. */
  SEGMENT("bloomery_internal_segment", "segment"),
  /** The key's bytes, which are equal for all its spellings. */
  KEY("bloomery_internal_key", "key");

  final String function;

  /** The method of {@link TaskLookup} that answers it. */
  final String method;

  LookupFunction(String function, String method) {
    this.function = function;
    this.method = method;
  }

  DataType type() {
    return switch (this) {
      case CONTAINS, SEGMENT_CONTAINS -> DataTypes.BooleanType;
      case SEGMENT -> DataTypes.IntegerType;
      case KEY -> DataTypes.BinaryType;
    };
  }
}
