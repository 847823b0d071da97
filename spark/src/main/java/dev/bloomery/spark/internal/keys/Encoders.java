package dev.bloomery.spark.internal.keys;

import static java.util.stream.Collectors.joining;

import dev.bloomery.Keys;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Gives Spark's own types their keys, as docs/format.md specifies them. Values that Spark's {@code
 * =} calls equal in every session get the same bytes, whatever their width or scale.
 */
final class Encoders {
  static final String DATETIME = "datetime/1";
  static final String INSTANT = "instant/1";
  private static final String DECIMAL = "decimal/1";
  private static final String BOOLEAN = "boolean/1";
  private static final String STRUCT = "struct/1(";

  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final int NULL_LENGTH = -1;

  /** Encodes one column's values. */
  interface Encoder extends Serializable {
    /** Appends a value that is not null, or throws an {@link IllegalArgumentException}. */
    void write(InternalRow row, int column, KeyBuffer out);
  }

  private Encoders() {}

  /** Returns the id of the keys that a column has unless others are asked for. */
  static String naturalId(String name, DataType type) {
    if (KeyColumn.Type.of(type).isInteger()) {
      return Keys.LONG.id();
    } else if (type instanceof StringType) {
      return Collation.of(type).map(Collation::keysId).orElse(Keys.BYTES.id());
    } else if (type instanceof BinaryType) {
      return Keys.BYTES.id();
    } else if (type instanceof DateType || type instanceof TimestampNTZType) {
      return DATETIME;
    } else if (type instanceof TimestampType) {
      return INSTANT;
    } else if (type instanceof DecimalType) {
      return DECIMAL;
    } else if (type instanceof BooleanType) {
      return BOOLEAN;
    } else if (type instanceof StructType struct && struct.length() > 0) {
      return Stream.of(struct.fields())
          .map(field -> naturalId(name + "." + field.name(), field.dataType()))
          .collect(joining(",", STRUCT, ")"));
    }
    throw new IllegalArgumentException(
        ("column `%s` is %s, and a key must be a string, binary, an integer, a decimal, a boolean,"
                + " a date, a timestamp or a struct of those")
            .formatted(name, type.sql()));
  }

  /** Returns the encoder from a type to the keys with an id, or null if its values would miss. */
  static @Nullable Encoder find(DataType type, String id) {
    KeyColumn.Type plain = KeyColumn.Type.of(type);
    if (plain.isInteger() && id.equals(DECIMAL)) {
      return (row, at, out) -> putDecimal(plain.integerAt(row, at), 0, out);
    } else if (plain.isInteger() && id.equals(Keys.LONG.id())) {
      return (row, at, out) -> out.room(Long.BYTES).putLong(plain.integerAt(row, at));
    } else if (type instanceof DecimalType decimal) {
      return ofDecimal(decimal.precision(), decimal.scale(), id);
    } else if (type instanceof StringType) {
      return ofString(type, id);
    } else if (type instanceof BinaryType && id.equals(Keys.BYTES.id())) {
      return (row, at, out) -> out.put(row.getBinary(at));
    } else if (type instanceof DateType && id.equals(DATETIME)) {
      return (row, at, out) -> out.room(Long.BYTES).putLong(row.getInt(at) * MICROS_PER_DAY);
    } else if ((type instanceof TimestampNTZType && id.equals(DATETIME))
        || (type instanceof TimestampType && id.equals(INSTANT))) {
      return (row, at, out) -> out.room(Long.BYTES).putLong(row.getLong(at));
    } else if (type instanceof BooleanType && id.equals(BOOLEAN)) {
      return (row, at, out) -> out.room(1).put((byte) (row.getBoolean(at) ? 1 : 0));
    } else if (type instanceof StructType struct && id.startsWith(STRUCT)) {
      return ofStruct(struct.fields(), idsWithin(id));
    }
    return null;
  }

  /** Returns the ids that are listed in the outermost brackets of another. */
  static List<String> idsWithin(String id) {
    List<String> ids = new ArrayList<>();
    int depth = 0;
    for (int start = id.indexOf('(') + 1, i = start; i < id.length(); i++) {
      char next = id.charAt(i);
      if (i == id.length() - 1 || (next == ',' && depth == 0)) {
        ids.add(id.substring(start, i));
        start = i + 1;
      }
      depth += next == '(' ? 1 : next == ')' ? -1 : 0;
    }
    return ids;
  }

  /** A string without a collation takes the filter's, as it would take a column's. */
  private static @Nullable Encoder ofString(DataType type, String id) {
    if (!Collation.of(type).map(own -> own.keysId().equals(id)).orElse(true)) {
      return null;
    } else if (id.equals(Keys.BYTES.id())) {
      return (row, at, out) -> out.put(row.getUTF8String(at).getBytes());
    }
    Collation collation = Collation.ofKeys(id).orElse(null);
    return collation == null
        ? null
        : (row, at, out) -> out.put(collation.sortKey(row.getUTF8String(at)));
  }

  private static @Nullable Encoder ofDecimal(int precision, int scale, String id) {
    if (id.equals(Keys.LONG.id())) {
      return (row, at, out) ->
          out.room(Long.BYTES).putLong(whole(row.getDecimal(at, precision, scale)));
    } else if (!id.equals(DECIMAL)) {
      return null;
    } else if (precision <= Decimal.MAX_LONG_DIGITS() && scale >= 0) {
      return (row, at, out) ->
          putDecimal(row.getDecimal(at, precision, scale).toUnscaledLong(), scale, out);
    }
    return (row, at, out) -> putDecimal(row.getDecimal(at, precision, scale), out);
  }

  private static long whole(Decimal value) {
    try {
      return value.toJavaBigDecimal().longValueExact();
    } catch (ArithmeticException inexact) {
      throw new IllegalArgumentException(value + " is not a whole number of 64 bits", inexact);
    }
  }

  private static void putDecimal(long unscaled, int scale, KeyBuffer out) {
    for (; scale > 0 && unscaled % 10 == 0; scale--) {
      unscaled /= 10;
    }
    putDecimal(unscaled, unscaled >> 63, scale, out);
  }

  private static void putDecimal(Decimal value, KeyBuffer out) {
    BigDecimal shortest = value.toJavaBigDecimal().stripTrailingZeros();
    int scale = Math.max(0, shortest.scale());
    BigInteger unscaled = shortest.setScale(scale).unscaledValue();
    putDecimal(unscaled.longValue(), unscaled.shiftRight(Long.SIZE).longValue(), scale, out);
  }

  private static void putDecimal(long low, long high, int scale, KeyBuffer out) {
    out.room(2 * Long.BYTES + 1).putLong(low).putLong(high).put((byte) scale);
  }

  /** Spark calls two structs equal also where both have a null, so a null is part of the key. */
  private static @Nullable Encoder ofStruct(StructField[] columns, List<String> ids) {
    if (columns.length != ids.size()) {
      return null;
    }
    Encoder[] fields = new Encoder[columns.length];
    for (int i = 0; i < fields.length; i++) {
      Encoder field = find(columns[i].dataType(), ids.get(i));
      if (field == null) {
        return null;
      }
      fields[i] = field;
    }
    return (row, at, out) -> {
      InternalRow struct = row.getStruct(at, fields.length);
      for (int i = 0; i < fields.length; i++) {
        int start = out.room(Integer.BYTES).putInt(NULL_LENGTH).position();
        if (!struct.isNullAt(i)) {
          fields[i].write(struct, i, out);
          out.setInt(start - Integer.BYTES, out.size() - start);
        }
      }
    };
  }
}
