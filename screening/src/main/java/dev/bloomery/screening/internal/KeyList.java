package dev.bloomery.screening.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.bloomery.Keys;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;
import java.util.RandomAccess;

/** Encoded keys as slices of arrays, so that gathering and hashing them allocates nothing. */
public final class KeyList extends AbstractList<byte[]> implements RandomAccess {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);

  private byte[] own = new byte[16];
  private int used;
  private byte[] lender = {};

  /** Where a key starts in {@link #lender}, or the complement of where it does in {@link #own}. */
  private int[] starts = new int[2];

  private int[] lengths = new int[2];
  private int size;

  @Override
  public int size() {
    return size;
  }

  /** Returns a copy of a key. */
  @Override
  public byte[] get(int index) {
    Objects.checkIndex(index, size);
    return Arrays.copyOfRange(array(index), start(index), start(index) + lengths[index]);
  }

  /** Returns the array that holds a key. */
  public byte[] array(int index) {
    return starts[index] >= 0 ? lender : own;
  }

  /** Returns where a key starts in its {@link #array}. */
  public int start(int index) {
    return starts[index] >= 0 ? starts[index] : ~starts[index];
  }

  /** Returns the number of bytes in a key. */
  public int length(int index) {
    return lengths[index];
  }

  /** Writes the hash of each key to the same index of {@code hashes}. */
  public void hash(Keys<?> keys, long[] hashes) {
    for (int i = 0; i < size; i++) {
      hashes[i] = keys.hash(array(i), start(i), lengths[i]);
    }
  }

  /** Empties the list, and names an array that stays as it is, so that its keys need no copy. */
  public void borrowFrom(byte[] text) {
    clear();
    lender = text;
  }

  /** Drops the keys from an index on. */
  public void truncate(int newSize) {
    Objects.checkIndex(newSize, size + 1);
    for (; size > newSize; size--) {
      used -= starts[size - 1] < 0 ? lengths[size - 1] : 0;
    }
  }

  @Override
  public void clear() {
    size = 0;
    used = 0;
  }

  /** Adds a slice, which is copied unless it is of the array to {@link #borrowFrom}. */
  public void append(byte[] source, int from, int to) {
    if (source == lender) {
      addSlice(from, to - from);
    } else {
      int start = reserve(to - from);
      System.arraycopy(source, from, own, start, to - from);
    }
  }

  /** Adds a whole array. */
  public void append(byte[] key) {
    append(key, 0, key.length);
  }

  void appendLong(long key) {
    int start = reserve(Long.BYTES);
    LONGS.set(own, start, key);
  }

  void appendInt(int key) {
    setInt(reserve(Integer.BYTES), key);
  }

  /** Adds a key of this length, to be filled by {@link #set} from the position returned. */
  int reserve(int length) {
    int start = used;
    used += length;
    if (used > own.length) {
      own = Arrays.copyOf(own, 2 * used);
    }
    addSlice(~start, length);
    return start;
  }

  void set(int position, int value) {
    own[position] = (byte) value;
  }

  void setInt(int position, int value) {
    INTS.set(own, position, value);
  }

  /** Copies a key of another list to a reserved position, and returns its length. */
  int copy(KeyList source, int index, int position) {
    System.arraycopy(source.array(index), source.start(index), own, position, source.length(index));
    return source.length(index);
  }

  /** Returns the number of bytes in a range of keys. */
  int bytes(int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += lengths[i];
    }
    return sum;
  }

  private void addSlice(int start, int length) {
    if (size == starts.length) {
      starts = Arrays.copyOf(starts, 2 * size);
      lengths = Arrays.copyOf(lengths, 2 * size);
    }
    starts[size] = start;
    lengths[size++] = length;
  }
}
