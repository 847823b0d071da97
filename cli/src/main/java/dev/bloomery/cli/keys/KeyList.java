package dev.bloomery.cli.keys;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.bloomery.Keys;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;
import java.util.RandomAccess;

/** Encoded keys as slices of one array, so that gathering and hashing them allocates nothing. */
public final class KeyList extends AbstractList<byte[]> implements RandomAccess {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private byte[] own = new byte[256];
  private int used;
  private byte[] bytes = own;
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private int size;

  @Override
  public int size() {
    return size;
  }

  /** Returns a copy of a key. */
  @Override
  public byte[] get(int index) {
    Objects.checkIndex(index, size);
    return Arrays.copyOfRange(bytes, starts[index], ends[index]);
  }

  /** Returns the number that a key of the type {@code long} stands for. */
  public long getLong(int index) {
    Objects.checkIndex(index, size);
    return (long) LONGS.get(bytes, starts[index]);
  }

  /** Writes the hash of each key to the same index of {@code hashes}. */
  public void hash(Keys<?> keys, long[] hashes) {
    for (int i = 0; i < size; i++) {
      hashes[i] = keys.hash(bytes, starts[i], ends[i] - starts[i]);
    }
  }

  /**
   * Adds a slice without copying it. Until the list is cleared, all its keys must be borrowed, and
   * from the same array.
   */
  public void borrow(byte[] source, int from, int to) {
    // Storing a reference costs a collector barrier, which this test saves on nearly every key.
    if (bytes != source) {
      bytes = source;
    }
    addSlice(from, to);
  }

  /**
   * Becomes a copy of another list. Keys that it borrowed are borrowed from a copy of their text.
   */
  public void copyFrom(KeyList other, byte[] textCopy) {
    clear();
    for (int i = 0; i < other.size; i++) {
      if (other.bytes == other.own) {
        append(other.own, other.starts[i], other.ends[i]);
      } else {
        borrow(textCopy, other.starts[i], other.ends[i]);
      }
    }
  }

  /** Drops the keys from an index on. */
  public void truncate(int newSize) {
    Objects.checkIndex(newSize, size + 1);
    size = newSize;
    used = newSize == 0 ? 0 : ends[newSize - 1];
  }

  @Override
  public void clear() {
    truncate(0);
  }

  /** Adds a copy of a slice. */
  public void append(byte[] source, int from, int to) {
    int start = reserve(to - from);
    System.arraycopy(source, from, own, start, to - from);
  }

  void append(byte[] key) {
    append(key, 0, key.length);
  }

  void appendLong(long key) {
    int start = reserve(Long.BYTES);
    LONGS.set(own, start, key);
  }

  /** Adds a key of this length, to be filled by {@link #set} from the position returned. */
  int reserve(int length) {
    int start = used;
    used += length;
    if (used > own.length) {
      own = Arrays.copyOf(own, 2 * used);
    }
    bytes = own;
    addSlice(start, used);
    return start;
  }

  void set(int position, int value) {
    own[position] = (byte) value;
  }

  /** Adds all of {@code fields} as one key, encoded as {@link Keys#composite} does. */
  void appendComposite(KeyList fields) {
    int position = reserve(fields.used + fields.size * Integer.BYTES);
    for (int i = 0; i < fields.size; i++) {
      int length = fields.ends[i] - fields.starts[i];
      for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
        set(position++, length >>> shift);
      }
      System.arraycopy(fields.bytes, fields.starts[i], own, position, length);
      position += length;
    }
  }

  private void addSlice(int from, int to) {
    if (size == starts.length) {
      starts = Arrays.copyOf(starts, 2 * size);
      ends = Arrays.copyOf(ends, 2 * size);
    }
    starts[size] = from;
    ends[size++] = to;
  }
}
