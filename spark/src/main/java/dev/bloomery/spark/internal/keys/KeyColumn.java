package dev.bloomery.spark.internal.keys;

import dev.bloomery.screening.internal.KeyType;
import dev.bloomery.spark.internal.keys.Encoders.Encoder;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * One column of a key: what Spark holds in it, and what the filter wants made of that.
 *
 * @param encoder what makes the key, if the type is {@link Type#ENCODED}
 */
record KeyColumn(String name, Type type, KeyType keyType, @Nullable Encoder encoder)
    implements Serializable {
  /** How a column is read. The library's own key types take all but the last. */
  enum Type {
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    STRING,
    BINARY,
    ENCODED;

    static Type of(DataType type) {
      if (type instanceof ByteType) {
        return TINYINT;
      } else if (type instanceof ShortType) {
        return SMALLINT;
      } else if (type instanceof IntegerType) {
        return INT;
      } else if (type instanceof LongType) {
        return BIGINT;
      } else if (type instanceof StringType && Collation.of(type).isEmpty()) {
        return STRING;
      }
      return type instanceof BinaryType ? BINARY : ENCODED;
    }

    boolean isInteger() {
      return compareTo(BIGINT) <= 0;
    }

    long integerAt(InternalRow row, int column) {
      return switch (this) {
        case TINYINT -> row.getByte(column);
        case SMALLINT -> row.getShort(column);
        case INT -> row.getInt(column);
        default -> row.getLong(column);
      };
    }
  }

  /** Matches a column to the keys with an id, or refuses one whose values would miss. */
  static KeyColumn of(StructField column, KeyType keyType, String id) {
    Type type = Type.of(column.dataType());
    boolean parsed =
        keyType.isInteger() ? type.isInteger() : type == Type.STRING && keyType != KeyType.ENCODED;
    if (parsed || type == Type.BINARY) {
      return new KeyColumn(column.name(), type, keyType, null);
    }
    String own = Encoders.naturalId(column.name(), column.dataType());
    Encoder encoder = Encoders.find(column.dataType(), id);
    if (encoder == null) {
      throw new IllegalArgumentException(
          "column `%s` is %s, and the filter's %s keys need %s"
              .formatted(column.name(), column.dataType().sql(), id, wanted(keyType, id, own)));
    }
    return new KeyColumn(column.name(), Type.ENCODED, keyType, encoder);
  }

  private static String wanted(KeyType keyType, String id, String own) {
    if (keyType.isInteger()) {
      return "an integer";
    } else if (keyType != KeyType.ENCODED) {
      return "a string with no collation but UTF8_BINARY";
    } else if (List.of(id, own).containsAll(List.of(Encoders.INSTANT, Encoders.DATETIME))) {
      return (id.equals(Encoders.INSTANT) ? "a TIMESTAMP" : "a DATE or a TIMESTAMP_NTZ")
          + "; which of those are equal depends on the time zone, so convert it in the one you mean";
    }
    return "their encoding, as binary, or the type that it was built from; this one makes " + own;
  }
}
