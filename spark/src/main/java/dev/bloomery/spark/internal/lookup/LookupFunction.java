package dev.bloomery.spark.internal.lookup;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** What an expression asks about some filters and a key. Only the first is a function in SQL. */
enum LookupFunction {
  /** Whether any filter may hold the key. */
  CONTAINS("bloomery_contains", "contains"),
  /** The same, for rows that come in the order of their segments. */
  SEGMENT_CONTAINS("segment_contains", "segmentContains"),
  /** Which segment has the key's bits. */
  SEGMENT("segment_of", "segment"),
  /** The key's bytes, which are equal for all its spellings. */
  KEY("key_of", "key");

  /** What a query plan calls it. */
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
