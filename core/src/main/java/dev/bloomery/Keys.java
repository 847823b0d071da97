package dev.bloomery;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.bloomery.internal.math.Mix;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;

/**
 * How keys become bytes, and bytes a 64-bit hash. Files record the {@link #id()} and {@link
 * #seed()}, so a filter is never asked with keys that would miss.
 *
 * <p>The hash is XXH3-64, except that longs go through a cheaper mixer. The default seed is fixed,
 * so that filters built apart can be merged. Whoever knows the seed can craft false positives: give
 * untrusted keys a private one.
 *
 * @param <K> the type of the keys
 */
public final class Keys<K> {
  private static final String BYTES_ID = "bytes/1";
  private static final String LONG_ID = "long/1";
  private static final int MAX_ID_LENGTH = 1000;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  /** Strings as UTF-8. A filter of strings can be opened with {@link #BYTES}, and the reverse. */
  public static final Keys<String> STRING =
      new Keys<>(BYTES_ID, 0, key -> key.getBytes(UTF_8), StringHashing::hash);

  /** Byte arrays as they are. */
  public static final Keys<byte[]> BYTES = encoded(BYTES_ID);

  /** Longs as eight bytes, least significant first. */
  public static final Keys<Long> LONG =
      new Keys<>(LONG_ID, 0, Keys::encodeLong, (keys, key) -> keys.hashLong(key));

  /** UUIDs as sixteen bytes, in the order in which they are printed. */
  public static final Keys<UUID> UUID = new Keys<>("uuid/1", 0, Keys::encodeUuid, Keys::hashUuid);

  /** Gives the hash of a key's encoding, where possible without making the encoding. */
  private interface Digest<K> {
    long hash(Keys<?> keys, K key);
  }

  private final String id;
  private final long seed;
  private final Function<? super K, byte[]> encoder;
  private final Digest<K> digest;
  private final Hasher64 xxh3;
  private final boolean longs;
  private final long longOffset;

  private Keys(String id, long seed, Function<? super K, byte[]> encoder, Digest<K> digest) {
    if (id.isEmpty() || id.length() > MAX_ID_LENGTH) {
      throw new IllegalArgumentException(
          "a keys id must have 1 to " + MAX_ID_LENGTH + " characters, got " + id.length());
    }
    this.id = id;
    this.seed = seed;
    this.encoder = encoder;
    this.digest = digest;
    this.xxh3 = Hashing.xxh3_64(seed);
    this.longs = id.equals(LONG_ID);
    this.longOffset = Mix.avalanche(seed + Mix.GOLDEN);
  }

  /**
   * Defines keys of your own. Put a version in the id, as in {@code "acme.order/1"}, and change it
   * whenever the encoder's output changes: stored filters would miss their keys otherwise.
   */
  public static <K> Keys<K> of(String id, Function<? super K, byte[]> encoder) {
    return new Keys<>(
        id,
        0,
        encoder,
        (keys, key) -> {
          byte[] bytes = encoder.apply(key);
          return keys.hash(bytes, 0, bytes.length);
        });
  }

  /** Returns the keys with this id, for callers who hold them already encoded. */
  public static Keys<byte[]> encoded(String id) {
    return of(id, key -> key);
  }

  /**
   * Joins fields into one key. Each is preceded by its length, so ("ab", "c") is not ("a", "bc").
   *
   * <pre>{@code
   * Keys<Visit> visits =
   *     Keys.composite(List.of(Keys.LONG.from(Visit::user), Keys.STRING.from(Visit::url)));
   * }</pre>
   */
  public static <K> Keys<K> composite(List<Keys<K>> fields) {
    List<Keys<K>> parts = List.copyOf(fields);
    if (parts.isEmpty()) {
      throw new IllegalArgumentException("a composite key needs at least one field");
    }
    StringJoiner id = new StringJoiner(",", "composite/1(", ")");
    parts.forEach(part -> id.add(part.id));
    return of(id.toString(), key -> encodeFields(parts, key));
  }

  /** Returns the same keys, with the same id, taken out of objects of another type. */
  public <T> Keys<T> from(Function<? super T, ? extends K> extractor) {
    return new Keys<>(
        id,
        seed,
        source -> encoder.apply(extractor.apply(source)),
        (keys, source) -> digest.hash(keys, extractor.apply(source)));
  }

  /** Returns the same keys under another seed. Loading a filter takes the seed from its file. */
  public Keys<K> withSeed(long seed) {
    return seed == this.seed ? this : new Keys<>(id, seed, encoder, digest);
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
    return encoder.apply(key);
  }

  /** Returns a key's hash. */
  public long hash(K key) {
    return digest.hash(this, key);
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

  private static byte[] encodeLong(long key) {
    return ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN).putLong(key).array();
  }

  private static byte[] encodeUuid(UUID key) {
    return ByteBuffer.allocate(2 * Long.BYTES)
        .putLong(key.getMostSignificantBits())
        .putLong(key.getLeastSignificantBits())
        .array();
  }

  private long hashUuid(UUID key) {
    return xxh3.hashLongLongToLong(
        Long.reverseBytes(key.getMostSignificantBits()),
        Long.reverseBytes(key.getLeastSignificantBits()));
  }

  private static <K> byte[] encodeFields(List<Keys<K>> fields, K key) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (Keys<K> field : fields) {
      byte[] bytes = field.encode(key);
      for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
        joined.write(bytes.length >>> shift);
      }
      joined.writeBytes(bytes);
    }
    return joined.toByteArray();
  }

  /** Returns the id. The seed is left out, since it may be a secret. */
  @Override
  public String toString() {
    return id;
  }
}
