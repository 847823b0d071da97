package dev.bloomery.spark.internal.keys;

import dev.bloomery.Keys;
import dev.bloomery.screening.internal.KeyType;
import java.io.Serializable;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/** One column of a key: what Spark holds in it, and what the filter wants made of that. */
record KeyColumn(String name, Type type, KeyType keyType) implements Serializable {
  /** The types of column that can be keys. */
  enum Type {
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    STRING,
    BINARY;

    static Type of(StructField column) {
      DataType type = column.dataType();
      if (type instanceof ByteType) {
        return TINYINT;
      } else if (type instanceof ShortType) {
        return SMALLINT;
      } else if (type instanceof IntegerType) {
        return INT;
      } else if (type instanceof LongType) {
        return BIGINT;
      } else if (type instanceof StringType) {
        refuseCollation(column);
        return STRING;
      } else if (type instanceof BinaryType) {
        return BINARY;
      }
      throw new IllegalArgumentException(
          "column `%s` is %s, and a key must be a string, binary or an integer; cast it to one"
              .formatted(column.name(), type.sql()));
    }

    /** A filter compares bytes, so it would miss the strings that a collation calls equal. */
    private static void refuseCollation(StructField column) {
      // Spark 3.5 has no method to ask, and Spark 4 spells a collation out in the type's name.
      String type = column.dataType().typeName();
      if (type.contains(" collate ") && !type.endsWith(" UTF8_BINARY")) {
        throw new IllegalArgumentException(
            ("column `%s` is %s, and a filter compares bytes; use collate(%1$s, 'UTF8_BINARY'),"
                    + " after lower() if case is not to count")
                .formatted(column.name(), type));
      }
    }

    boolean isInteger() {
      return this != STRING && this != BINARY;
    }
  }

  /** Returns the id of the keys that a column has unless others are asked for. */
  static String naturalId(StructField column) {
    return Type.of(column).isInteger() ? Keys.LONG.id() : Keys.BYTES.id();
  }

  /** Matches a column to a field of the keys with an id, or refuses one whose values would miss. */
  static KeyColumn of(StructField column, KeyType keyType, String id) {
    Type type = Type.of(column);
    boolean encoded = keyType == KeyType.ENCODED;
    if (type != Type.BINARY && (encoded || keyType.isInteger() != type.isInteger())) {
      String wanted =
          keyType.isInteger() ? "an integer" : encoded ? "their encoding, as binary" : "a string";
      throw new IllegalArgumentException(
          "column `%s` is %s, and the filter's %s keys need %s"
              .formatted(column.name(), type, id, wanted));
    }
    return new KeyColumn(column.name(), type, keyType);
  }
}
