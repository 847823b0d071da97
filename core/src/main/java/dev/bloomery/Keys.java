package dev.bloomery;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Mix;
import java.io.InvalidObjectException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How keys become bytes, and bytes a 64-bit hash. Files record the {@link #id()} and {@link
 * #seed()}, so a filter is never asked with keys that would miss.
 *
 * <p>The hash is XXH3-64, except that longs go through a cheaper mixer. The default seed is fixed,
 * so that filters built apart can be merged. Whoever knows the seed can craft false positives: give
 * untrusted keys a private one.
 *
 * <p>Keys are {@link Serializable} if the functions that they were made from are, as the built-in
 * ones' are.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // SerialForm is written in its place.
public final class Keys<K> implements Serializable {
  private static final String BYTES_ID = "bytes/1";
  private static final String LONG_ID = "long/1";

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  /** Strings as UTF-8. A filter of strings can be opened with {@link #BYTES}, and the reverse. */
  public static final Keys<String> STRING = new Keys<>(BYTES_ID, 0, new Encoding.Text());

  /** Byte arrays as they are. */
  public static final Keys<byte[]> BYTES = encoded(BYTES_ID);

  /** Longs as eight bytes, least significant first. */
  public static final Keys<Long> LONG = new Keys<>(LONG_ID, 0, new Encoding.Longs());

  /** Ints as four bytes, least significant first. */
  public static final Keys<Integer> INT = new Keys<>("int/1", 0, new Encoding.Ints());

  /** UUIDs as sixteen bytes, in the order in which they are printed. */
  public static final Keys<UUID> UUID = new Keys<>("uuid/1", 0, new Encoding.Uuids());

  private record SerialForm<K>(String id, long seed, Encoding<K> encoding) implements Serializable {
    private Object readResolve() throws InvalidObjectException {
      try {
        return new Keys<>(id, seed, encoding);
      } catch (IllegalArgumentException refusal) {
        throw new InvalidObjectException(refusal.getMessage());
      }
    }
  }

  private final String id;
  private final long seed;
  private final Encoding<K> encoding;
  private final Hasher64 xxh3;
  private final boolean longs;
  private final long longOffset;

  private Keys(String id, long seed, Encoding<K> encoding) {
    this.id = Limits.checkKeysId(id);
    this.seed = seed;
    this.encoding = encoding;
    this.xxh3 = Hashing.xxh3_64(seed);
    this.longs = id.equals(LONG_ID);
    this.longOffset = Mix.offsetFor(seed);
  }

  /**
   * Defines keys of your own. Put a version in the id, as in {@code "acme.order/1"}, and change it
   * whenever the encoder's output changes: stored filters would miss their keys otherwise.
   */
  public static <K> Keys<K> of(String id, Function<? super K, byte[]> encoder) {
    return new Keys<>(id, 0, new Encoding.Custom<>(encoder));
  }

  /** Returns the keys with this id, for callers who hold them already encoded. */
  public static Keys<byte[]> encoded(String id) {
    return new Keys<>(id, 0, new Encoding.Bytes());
  }

  /**
   * Joins fields into one key. Each is preceded by its length, so ("ab", "c") is not ("a", "bc").
   *
   * <pre>{@code
   * Keys<Visit> visits =
   *     Keys.composite(List.of(Keys.LONG.from(Visit::user), Keys.STRING.from(Visit::url)));
   * }</pre>
   *
   * @throws IllegalArgumentException if a field has a seed. The joined bytes are hashed once, so
   *     call {@link #withSeed} on the result instead.
   */
  public static <K> Keys<K> composite(List<Keys<K>> fields) {
    List<Keys<K>> parts = List.copyOf(fields);
    if (parts.isEmpty()) {
      throw new IllegalArgumentException("a composite key needs at least one field");
    }
    StringJoiner id = new StringJoiner(",", "composite/1(", ")");
    parts.forEach(part -> id.add(part.id));
    if (parts.stream().anyMatch(part -> part.seed != 0)) {
      throw new IllegalArgumentException(
          "a seed on a field of "
              + id
              + " would have no effect; call withSeed on the composite keys");
    }
    return new Keys<>(
        id.toString(),
        0,
        new Encoding.Composite<>(parts.stream().map(part -> part.encoding).toList()));
  }

  /** Returns the same keys, with the same id, taken out of objects of another type. */
  public <T> Keys<T> from(Function<? super T, ? extends K> extractor) {
    return new Keys<>(id, seed, new Encoding.Extracted<T, K>(encoding, extractor));
  }

  /** Returns the same keys under another seed. Loading a filter takes the seed from its file. */
  public Keys<K> withSeed(long seed) {
    return seed == this.seed ? this : new Keys<>(id, seed, encoding);
  }

  /** Returns the versioned name of the encoding. */
  public String id() {
    return id;
  }

  /** Returns the seed of the hash. */
  public long seed() {
    return seed;
  }

  /** Returns the bytes that stand for a key. */
  public byte[] encode(K key) {
    return encoding.encode(key);
  }

  /** Returns a key's hash. */
  public long hash(K key) {
    return encoding.hash(this, key);
  }

  /** Returns the hash of the key whose encoding is a slice of an array. */
  public long hash(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    if (!longs) {
      return xxh3.hashBytesToLong(bytes, offset, length);
    }
    if (length != Long.BYTES) {
      throw new IllegalArgumentException("an encoded long key has 8 bytes, got " + length);
    }
    return hashLong((long) LONGS.get(bytes, offset));
  }

  /** Returns the hash of the key that is encoded like this long, without boxing it. */
  public long hashLong(long key) {
    return longs ? Mix.avalanche(key + longOffset) : xxh3.hashLongToLong(key);
  }

  /** Replaces each of the first {@code count} longs by its {@link #hashLong}. */
  public void hashLongs(long[] keys, int count) {
    Objects.checkFromToIndex(0, count, keys.length);
    // Working in place is what lets the JIT turn this loop into vector instructions.
    for (int i = 0; i < count; i++) {
      keys[i] = hashLong(keys[i]);
    }
  }

  /** Refuses to take bare longs for keys that are something else, or that are changed first. */
  void checkTakesLongs() {
    if (!longs || !(encoding instanceof Encoding.Longs || encoding instanceof Encoding.Bytes)) {
      throw new IllegalArgumentException(
          "a long[] batch needs a filter of Keys.LONG, and this one has "
              + (longs ? "keys that go through a function" : id + " keys")
              + "; pass a List");
    }
  }

  long hashInt(int key) {
    return xxh3.hashIntToLong(key);
  }

  long hashUuid(UUID key) {
    return xxh3.hashLongLongToLong(
        Long.reverseBytes(key.getMostSignificantBits()),
        Long.reverseBytes(key.getLeastSignificantBits()));
  }

  /**
   * Returns whether the other keys are made in the same way, with the same id and seed. Keys from
   * {@link #of} are judged by those two alone, and keys from {@link #from} also by their function.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Keys<?> keys
        && id.equals(keys.id)
        && seed == keys.seed
        && encoding.equals(keys.encoding);
  }

  /** Leaves out the seed, which may be a secret. */
  @Override
  public int hashCode() {
    return id.hashCode();
  }

  /** Returns the id. The seed is left out, since it may be a secret. */
  @Override
  public String toString() {
    return id;
  }

  private Object writeReplace() throws NotSerializableException {
    if (!encoding.canSerialize()) {
      throw new NotSerializableException(
          "the "
              + id
              + " keys were made from a function that is not Serializable; cast it to (Function &"
              + " Serializable), or store Filters.toBytes instead");
    }
    return new SerialForm<>(id, seed, encoding);
  }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw new InvalidObjectException("keys are only read from their serial form");
  }
}
