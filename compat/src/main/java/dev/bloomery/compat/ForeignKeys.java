package dev.bloomery.compat;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.bloomery.Keys;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.function.Function;

/** Other systems' ways of turning a key into bytes, beyond those in {@link Keys}. */
public final class ForeignKeys {
  /** {@link Keys#INT}, which is Guava's {@code integerFunnel} and Parquet's INT32. */
  public static final Keys<Integer> INT = Keys.INT;

  /** Parquet's FLOAT. The two zeros are different keys. */
  public static final Keys<Float> FLOAT = Keys.of("float/1", Encoder.FLOAT);

  /** Parquet's DOUBLE. The two zeros are different keys. */
  public static final Keys<Double> DOUBLE = Keys.of("double/1", Encoder.DOUBLE);

  /** Two bytes for each char, least significant first: Guava's {@code unencodedCharsFunnel}. */
  public static final Keys<String> CHARS = Keys.of("chars/1", Encoder.CHARS);

  /** Four bytes, most significant first: Go's {@code binary.BigEndian.PutUint32}. */
  public static final Keys<Integer> BIG_ENDIAN_INT =
      Keys.of("big-endian-int/1", Encoder.BIG_ENDIAN_INT);

  /** Eight bytes, most significant first: Go's {@code binary.BigEndian.PutUint64}. */
  public static final Keys<Long> BIG_ENDIAN_LONG =
      Keys.of("big-endian-long/1", Encoder.BIG_ENDIAN_LONG);

  /** Constants and not lambdas, so that serialized keys do not depend on the compiler. */
  private enum Encoder implements Function<Object, byte[]> {
    /** Streams that 1.1.0 wrote name this. */
    INT,
    FLOAT,
    DOUBLE,
    CHARS,
    BIG_ENDIAN_INT,
    BIG_ENDIAN_LONG;

    @Override
    public byte[] apply(Object key) {
      return switch (this) {
        case INT -> Keys.INT.encode((Integer) key);
        case FLOAT -> Keys.INT.encode(Float.floatToRawIntBits((Float) key));
        case DOUBLE -> Keys.LONG.encode(Double.doubleToRawLongBits((Double) key));
        case CHARS -> encodeChars((String) key);
        case BIG_ENDIAN_INT -> Keys.INT.encode(Integer.reverseBytes((Integer) key));
        case BIG_ENDIAN_LONG -> Keys.LONG.encode(Long.reverseBytes((Long) key));
      };
    }
  }

  /** Serialized keys name this record. */
  private record EncodingOf<K>(Keys<K> keys) implements Function<K, byte[]>, Serializable {
    @Override
    public byte[] apply(K key) {
      return keys.encode(key);
    }
  }

  /** A fault in the caller's keys, which a reader must not take for one in the bytes. */
  static final class Refusal extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    Refusal(String message) {
      super(message);
    }
  }

  private ForeignKeys() {}

  /** Returns keys for a foreign filter, or refuses those that could not do what they say. */
  static <K> Keys<K> checked(Keys<K> keys) {
    if (keys.seed() != 0) {
      throw new Refusal(
          "the seed of the "
              + keys
              + " keys would have no effect on another system's filter; only Spark's seed and"
              + " BIP37's tweak vary the hash, and create takes those");
    } else if (isComposite(keys)) {
      throw new Refusal(
          keys
              + " keys put a length before each field, so they would miss what another system"
              + " added; use Keys.of(id, encoder), with the bytes that it hashes");
    }
    return keys;
  }

  /** Returns keys that pass {@link #checked}, and encode as those of a serialized filter do. */
  static <K> Keys<K> restored(Keys<K> keys) {
    return isComposite(keys)
        ? Keys.of("encoded:" + keys.id(), new EncodingOf<>(keys))
        : keys.withSeed(0);
  }

  private static boolean isComposite(Keys<?> keys) {
    return keys.id().startsWith("composite/");
  }

  // A charset would replace a lone surrogate, which Guava hashes as it is.
  private static byte[] encodeChars(String key) {
    byte[] bytes = new byte[key.length() * Character.BYTES];
    ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).asCharBuffer().put(key);
    return bytes;
  }
}
