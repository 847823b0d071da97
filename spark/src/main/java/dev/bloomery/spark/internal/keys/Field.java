package dev.bloomery.spark.internal.keys;

import dev.bloomery.Keys;
import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.screening.KeyRule;
import java.io.Serializable;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** One column of a key: what Spark holds in it, and what the filter wants made of that. */
record Field(String column, Type type, Form form, @Nullable KeyRule rule) implements Serializable {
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

  /** How a value becomes a key's bytes. */
  enum Form {
    AS_IS,
    LONG,
    INT,
    HEX,
    UUID,
    RULE
  }

  /** Returns the id of the keys that a column has unless others are asked for. */
  static String naturalId(StructField column) {
    return Type.of(column).isInteger() ? Keys.LONG.id() : Keys.BYTES.id();
  }

  /**
   * Matches a column to the keys with an id, or refuses one whose values would all miss.
   *
   * @param alone whether it is the whole key, and no part of a composite
   */
  static Field of(StructField column, String id, boolean alone) {
    Type type = Type.of(column);
    KeyRule rule = KeyRule.forKeysId(id).orElse(null);
    Form form =
        switch (id) {
          case "long/1" -> Form.LONG;
          case "int/1" -> Form.INT;
          case "hex/1" -> type == Type.STRING ? Form.HEX : Form.AS_IS;
          case "uuid/1" -> type == Type.STRING ? Form.UUID : Form.AS_IS;
          default -> rule == null ? Form.AS_IS : Form.RULE;
        };
    boolean wantsInteger = form == Form.LONG || form == Form.INT;
    boolean wantsEncoded = form == Form.AS_IS && !takesText(id, alone);
    if (wantsEncoded ? type != Type.BINARY : wantsInteger != type.isInteger()) {
      String wanted =
          wantsInteger ? "an integer" : wantsEncoded ? "their encoding, as binary" : "a string";
      throw new IllegalArgumentException(
          "column `%s` is %s, and the filter's %s keys need %s"
              .formatted(column.name(), type, id, wanted));
    }
    return new Field(column.name(), type, form, rule);
  }

  private static boolean takesText(String id, boolean alone) {
    return id.equals(Keys.BYTES.id()) || (alone && BlocklistRule.forKeysId(id).isPresent());
  }
}
