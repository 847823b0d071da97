package dev.bloomery;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How one type of key becomes bytes. Serialized {@link Keys} name these records and their
 * components, so none may be renamed.
 */
sealed interface Encoding<K> extends Serializable {
  byte[] encode(K key);

  /** Returns the hash of a key's bytes, where possible without making them. */
  default long hash(Keys<?> keys, K key) {
    byte[] bytes = encode(key);
    return keys.hash(bytes, 0, bytes.length);
  }

  /** Returns whether every function of the caller's that this holds is {@link Serializable}. */
  default boolean canSerialize() {
    return true;
  }

  record Bytes() implements Encoding<byte[]> {
    @Override
    public byte[] encode(byte[] key) {
      return key;
    }
  }

  record Text() implements Encoding<String> {
    @Override
    public byte[] encode(String key) {
      return key.getBytes(UTF_8);
    }

    @Override
    public long hash(Keys<?> keys, String key) {
      return StringHashing.hash(keys, key);
    }
  }

  record Longs() implements Encoding<Long> {
    @Override
    public byte[] encode(Long key) {
      return ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN).putLong(key).array();
    }

    @Override
    public long hash(Keys<?> keys, Long key) {
      return keys.hashLong(key);
    }
  }

  record Ints() implements Encoding<Integer> {
    @Override
    public byte[] encode(Integer key) {
      return ByteBuffer.allocate(Integer.BYTES).order(LITTLE_ENDIAN).putInt(key).array();
    }

    @Override
    public long hash(Keys<?> keys, Integer key) {
      return keys.hashInt(key);
    }
  }

  record Uuids() implements Encoding<UUID> {
    @Override
    public byte[] encode(UUID key) {
      return ByteBuffer.allocate(2 * Long.BYTES)
          .putLong(key.getMostSignificantBits())
          .putLong(key.getLeastSignificantBits())
          .array();
    }

    @Override
    public long hash(Keys<?> keys, UUID key) {
      return keys.hashUuid(key);
    }
  }

  /** A caller's encoder. The id of its keys says what it does, so any two are equal. */
  record Custom<K>(Function<? super K, byte[]> encoder) implements Encoding<K> {
    @Override
    public byte[] encode(K key) {
      return encoder.apply(key);
    }

    @Override
    public boolean canSerialize() {
      return encoder instanceof Serializable;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Custom;
    }

    @Override
    public int hashCode() {
      return 1;
    }
  }

  record Extracted<T, K>(Encoding<K> part, Function<? super T, ? extends K> extractor)
      implements Encoding<T> {
    @Override
    public byte[] encode(T source) {
      return part.encode(extractor.apply(source));
    }

    @Override
    public long hash(Keys<?> keys, T source) {
      return part.hash(keys, extractor.apply(source));
    }

    @Override
    public boolean canSerialize() {
      return extractor instanceof Serializable && part.canSerialize();
    }
  }

  record Composite<K>(List<Encoding<K>> fields) implements Encoding<K> {
    @Override
    public byte[] encode(K key) {
      ByteArrayOutputStream joined = new ByteArrayOutputStream();
      for (Encoding<K> field : fields) {
        byte[] bytes = field.encode(key);
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
          joined.write(bytes.length >>> shift);
        }
        joined.writeBytes(bytes);
      }
      return joined.toByteArray();
    }

    @Override
    public boolean canSerialize() {
      return fields.stream().allMatch(Encoding::canSerialize);
    }
  }
}
