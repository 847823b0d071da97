package dev.bloomery.spark.internal.keys;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Keys;
import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.screening.InvalidKeyException;
import dev.bloomery.screening.KeyRule;
import dev.bloomery.spark.internal.keys.Field.Form;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Turns values into keys, one at a time and on one thread. The current key is a slice of an array:
 * where possible the row's own, and otherwise one that the next key reuses.
 *
 * <p>Every {@code read} throws {@link RefusedKeyException} for a value that is no key.
 */
public final class KeyReader {
  private final Keys<byte[]> keys;
  private final Field[] fields;
  private final KeyPart[] parts;

  /** Where the length of each inner composite that is being joined will stand, innermost last. */
  private final int[] openLengths;

  private int depth;
  private final boolean composite;
  private final boolean longs;
  private final ByteBuffer number = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN);
  private ByteBuffer joined = ByteBuffer.allocate(256).order(LITTLE_ENDIAN);
  private byte[] copied = new byte[0];
  private byte[] decoded = new byte[0];

  private byte[] bytes = number.array();
  private int offset;
  private int length = Long.BYTES;

  /** Starts with no key. */
  public KeyReader(RowKeys rowKeys) {
    keys = rowKeys.keys();
    fields = rowKeys.fields.toArray(new Field[0]);
    parts = rowKeys.parts.toArray(new KeyPart[0]);
    openLengths = new int[rowKeys.parts.stream().mapToInt(KeyPart::opens).sum()];
    composite = rowKeys.isComposite();
    longs = !composite && fields[0].form() == Form.LONG;
  }

  /** Returns whether a key is one integer, whose hash is {@link Keys#hashLong}. */
  public boolean readsLongs() {
    return longs;
  }

  /** Reads a row that has just the key's columns, or returns false if any of them is null. */
  public boolean read(InternalRow row) {
    for (int i = 0; i < fields.length; i++) {
      if (row.isNullAt(i)) {
        return false;
      }
    }
    for (int i = 0; i < fields.length; i++) {
      readField(fields[i], row, i);
      endField(i);
    }
    return true;
  }

  /** Reads the key of one column of a row, which is not null. */
  public void read(InternalRow row, int column) {
    readField(fields[0], row, column);
    endField(0);
  }

  /** Reads the key of one integer column. */
  public void read(long value) {
    encode(fields[0], value);
    endField(0);
  }

  /** Reads the key of one string column. */
  public void read(UTF8String value) {
    encode(fields[0], value);
    endField(0);
  }

  /** Reads the key of one binary column. */
  public void read(byte[] value) {
    encode(fields[0], value, 0, value.length);
    endField(0);
  }

  /** Returns the current key's hash. */
  public long hash() {
    return keys.hash(bytes, offset, length);
  }

  /** Returns a copy of the current key. */
  public byte[] toArray() {
    return Arrays.copyOfRange(bytes, offset, offset + length);
  }

  /** Returns whether the current key passes a test. */
  public boolean passes(BlocklistRule.ProbeTest test) {
    return test.test(bytes, offset, length);
  }

  /** Returns what a blocklist stores for the current value. */
  public List<byte[]> entries(BlocklistRule rule) {
    try {
      return rule.entries(text());
    } catch (InvalidKeyException refusal) {
      throw new RefusedKeyException(fields[0], refusal.getMessage());
    }
  }

  /** Returns whether any entry that would cover the current value passes a test. */
  public boolean anyProbe(BlocklistRule rule, BlocklistRule.ProbeTest test) {
    try {
      return rule.anyProbe(bytes, offset, length, test);
    } catch (InvalidKeyException unlisted) {
      return false;
    }
  }

  /** Returns the integer in a column of a row. */
  public long integerAt(InternalRow row, int column) {
    return integerAt(fields[column], row, column);
  }

  private static long integerAt(Field field, InternalRow row, int column) {
    return switch (field.type()) {
      case TINYINT -> row.getByte(column);
      case SMALLINT -> row.getShort(column);
      case INT -> row.getInt(column);
      default -> row.getLong(column);
    };
  }

  private void endField(int index) {
    if (composite) {
      join(index);
    }
  }

  /** Appends the field just read to those before it, each after its length. */
  private void join(int index) {
    if (index == 0) {
      joined.clear();
      depth = 0;
    }
    KeyPart part = parts[index];
    int needed = (part.opens() + 1) * Integer.BYTES + length;
    if (joined.remaining() < needed) {
      joined = ByteBuffer.allocate(2 * joined.capacity() + needed).put(joined.flip());
      joined.order(LITTLE_ENDIAN);
    }
    for (int i = 0; i < part.opens(); i++) {
      openLengths[depth++] = joined.position();
      joined.putInt(0);
    }
    joined.putInt(length).put(bytes, offset, length);
    for (int i = 0; i < part.closes(); i++) {
      int at = openLengths[--depth];
      joined.putInt(at, joined.position() - at - Integer.BYTES);
    }
    point(joined.array(), 0, joined.position());
  }

  private void readField(Field field, InternalRow row, int column) {
    switch (field.type()) {
      case STRING -> encode(field, row.getUTF8String(column));
      case BINARY -> {
        byte[] value = row.getBinary(column);
        encode(field, value, 0, value.length);
      }
      default -> encode(field, integerAt(field, row, column));
    }
  }

  private void encode(Field field, long value) {
    boolean narrow = field.form() == Form.INT;
    if (narrow && (value < Integer.MIN_VALUE || value >= 1L << Integer.SIZE)) {
      throw new RefusedKeyException(field, value + " is not a whole number of 32 bits");
    }
    point(number.putLong(0, value).array(), 0, narrow ? Integer.BYTES : Long.BYTES);
  }

  private void encode(Field field, UTF8String value) {
    int size = value.numBytes();
    if (value.getBaseObject() instanceof byte[] array) {
      encode(field, array, (int) (value.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET), size);
    } else {
      copied = atLeast(copied, size);
      value.writeToMemory(copied, Platform.BYTE_ARRAY_OFFSET);
      encode(field, copied, 0, size);
    }
  }

  private void encode(Field field, byte[] value, int from, int size) {
    point(value, from, size);
    KeyRule rule = field.rule();
    if (rule != null) {
      if (!rule.isPlainKey(value, from, size)) {
        normalize(field, rule);
      }
    } else if (field.form() != Form.AS_IS) {
      decodeDigits(field);
    }
  }

  private void normalize(Field field, KeyRule rule) {
    try {
      byte[] key = rule.keys().encode(text());
      point(key, 0, key.length);
    } catch (InvalidKeyException refusal) {
      throw new RefusedKeyException(field, refusal.getMessage());
    }
  }

  private void decodeDigits(Field field) {
    int from = offset;
    int to = offset + length;
    while (from < to && isBlank(bytes[from])) {
      from++;
    }
    while (from < to && isBlank(bytes[to - 1])) {
      to--;
    }
    decoded = atLeast(decoded, length / 2);
    boolean uuid = field.form() == Form.UUID;
    int size = uuid ? Digits.uuid(bytes, from, to, decoded) : Digits.hex(bytes, from, to, decoded);
    if (size < 0) {
      throw new RefusedKeyException(
          field,
          "\"%.80s\" is not %s hexadecimal digits"
              .formatted(text(), uuid ? "a UUID of 32" : "an even number of"));
    }
    point(decoded, 0, size);
  }

  private void point(byte[] array, int from, int size) {
    bytes = array;
    offset = from;
    length = size;
  }

  private String text() {
    return new String(bytes, offset, length, UTF_8);
  }

  private static boolean isBlank(byte character) {
    return character == ' ' || character == '\t';
  }

  private static byte[] atLeast(byte[] array, int size) {
    return array.length >= size ? array : new byte[Math.max(size, 2 * array.length)];
  }
}
