package dev.bloomery.spark.internal.keys;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Keys;
import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.screening.InvalidKeyException;
import dev.bloomery.screening.ListExceptions;
import dev.bloomery.screening.internal.KeyList;
import dev.bloomery.screening.internal.KeySchema;
import dev.bloomery.screening.internal.KeyType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Turns values into keys, one at a time and on one thread. The current key is a slice of an array:
 * where possible the row's own, and otherwise one that the next key reuses.
 *
 * <p>Every {@code read} throws {@link RefusedKeyException} for a value that is no key.
 */
public final class KeyReader {
  private static final byte[] NOTHING = {};

  private final Keys<byte[]> keys;
  private final KeySchema schema;
  private final KeyColumn[] fields;
  private final boolean longs;

  /** Whether a string or binary value needs no parsing here, and so is used where it is. */
  private final boolean verbatim;

  private final ByteBuffer number = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN);
  private final KeyList parts = new KeyList();
  private final KeyList joined = new KeyList();
  private final KeyBuffer encoded = new KeyBuffer();
  private byte[] copied = new byte[0];

  private byte[] bytes = number.array();
  private int offset;
  private int length = Long.BYTES;

  /** Starts with no key. */
  public KeyReader(RowKeys rowKeys) {
    keys = rowKeys.keys();
    schema = KeySchema.ofId(keys.id());
    fields = rowKeys.fields.toArray(new KeyColumn[0]);
    KeyType only = schema.isComposite() ? null : fields[0].keyType();
    longs = only == KeyType.LONG && fields[0].type().isInteger();
    verbatim = only == KeyType.TEXT || only == KeyType.ENCODED || schema.blocklist() != null;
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
    if (fields.length == 1) {
      read(row, 0);
      return true;
    } else if (row instanceof UnsafeRow unsafe && unsafe.getBaseObject() instanceof byte[] array) {
      parts.borrowFrom(array);
    } else {
      parts.borrowFrom(NOTHING);
    }
    for (int i = 0; i < fields.length; i++) {
      switch (fields[i].type()) {
        case STRING -> appendText(fields[i], row.getUTF8String(i));
        case BINARY -> appendBinary(fields[i], row.getBinary(i));
        case ENCODED -> {
          encode(fields[i], row, i);
          parts.append(bytes, 0, length);
        }
        default -> appendInteger(fields[i], integerAt(row, i));
      }
    }
    finish();
    return true;
  }

  /** Reads the key of one column of a row, which is not null. */
  public void read(InternalRow row, int column) {
    switch (fields[0].type()) {
      case STRING -> read(row.getUTF8String(column));
      case BINARY -> read(row.getBinary(column));
      case ENCODED -> {
        encode(fields[0], row, column);
        if (schema.isComposite()) {
          parts.clear();
          parts.append(bytes, 0, length);
          finish();
        }
      }
      default -> read(fields[0].type().integerAt(row, column));
    }
  }

  /** Reads the key of one integer column. */
  public void read(long value) {
    if (longs) {
      point(number.putLong(0, value).array(), 0, Long.BYTES);
    } else {
      parts.clear();
      appendInteger(fields[0], value);
      finish();
    }
  }

  /** Reads the key of one string column. */
  public void read(UTF8String value) {
    point(value);
    if (!verbatim) {
      parts.borrowFrom(bytes);
      appendSlice(fields[0]);
      finish();
    }
  }

  /** Reads the key of one binary column. */
  public void read(byte[] value) {
    if (verbatim) {
      point(value, 0, value.length);
    } else {
      parts.borrowFrom(value);
      appendBinary(fields[0], value);
      finish();
    }
  }

  /** Returns the current key's hash. */
  public long hash() {
    return keys.hash(bytes, offset, length);
  }

  /** Returns the hash of a column that is not null, if this {@link #readsLongs}. */
  public long hashOfLong(InternalRow row, int column) {
    return keys.hashLong(fields[0].type().integerAt(row, column));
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
      return rule.entries(new String(bytes, offset, length, UTF_8));
    } catch (InvalidKeyException refusal) {
      throw new RefusedKeyException(fields[0], refusal);
    }
  }

  /** Returns whether any entry that would cover the current value passes a test. */
  public boolean anyProbe(
      BlocklistRule rule, ListExceptions exceptions, BlocklistRule.ProbeTest test) {
    try {
      return exceptions.anyProbe(rule, bytes, offset, length, test);
    } catch (InvalidKeyException unlisted) {
      return false;
    }
  }

  /** Returns the integer in a column of a row. */
  public long integerAt(InternalRow row, int column) {
    return fields[column].type().integerAt(row, column);
  }

  /** Points at the encoding of a value of one of Spark's own types. */
  private void encode(KeyColumn field, InternalRow row, int column) {
    try {
      encoded.clear();
      Objects.requireNonNull(field.encoder()).write(row, column, encoded);
      point(encoded.array(), 0, encoded.size());
    } catch (IllegalArgumentException refusal) {
      throw new RefusedKeyException(field, refusal);
    }
  }

  private void appendInteger(KeyColumn field, long value) {
    try {
      field.keyType().appendInteger(value, parts);
    } catch (IllegalArgumentException refusal) {
      throw new RefusedKeyException(field, refusal);
    }
  }

  private void appendBinary(KeyColumn field, byte[] value) {
    try {
      field.keyType().appendEncoded(value, parts);
    } catch (IllegalArgumentException refusal) {
      throw new RefusedKeyException(field, refusal);
    }
  }

  private void appendText(KeyColumn field, UTF8String value) {
    point(value);
    appendSlice(field);
  }

  private void appendSlice(KeyColumn field) {
    try {
      field.keyType().parse(bytes, offset, offset + length, parts);
    } catch (IllegalArgumentException refusal) {
      throw new RefusedKeyException(field, refusal);
    }
  }

  /** Makes the current key of the parts that were appended. */
  private void finish() {
    KeyList key = parts;
    if (schema.isComposite()) {
      key = joined;
      joined.clear();
      schema.join(parts, joined);
    }
    point(key.array(0), key.start(0), key.length(0));
  }

  /** Points at a string's bytes, which are copied only if they are off the heap. */
  private void point(UTF8String value) {
    int size = value.numBytes();
    if (value.getBaseObject() instanceof byte[] array) {
      point(array, (int) (value.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET), size);
    } else {
      copied = copied.length >= size ? copied : new byte[Math.max(size, 2 * copied.length)];
      value.writeToMemory(copied, Platform.BYTE_ARRAY_OFFSET);
      point(copied, 0, size);
    }
  }

  private void point(byte[] array, int from, int size) {
    bytes = array;
    offset = from;
    length = size;
  }
}
