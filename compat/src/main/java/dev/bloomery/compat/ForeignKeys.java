package dev.bloomery.compat;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.bloomery.Keys;
import java.nio.ByteBuffer;

/** Other systems' ways of turning a key into bytes, beyond those in {@link Keys}. */
public final class ForeignKeys {
  /** Four bytes, least significant first: Guava's {@code integerFunnel} and Parquet's INT32. */
  public static final Keys<Integer> INT =
      Keys.of(
          "int/1",
          key -> ByteBuffer.allocate(Integer.BYTES).order(LITTLE_ENDIAN).putInt(key).array());

  /** Parquet's FLOAT. The two zeros are different keys. */
  public static final Keys<Float> FLOAT =
      Keys.of("float/1", key -> INT.encode(Float.floatToRawIntBits(key)));

  /** Parquet's DOUBLE. The two zeros are different keys. */
  public static final Keys<Double> DOUBLE =
      Keys.of("double/1", key -> Keys.LONG.encode(Double.doubleToRawLongBits(key)));

  /** Two bytes for each char, least significant first: Guava's {@code unencodedCharsFunnel}. */
  public static final Keys<String> CHARS = Keys.of("chars/1", ForeignKeys::encodeChars);

  /** Four bytes, most significant first: Go's {@code binary.BigEndian.PutUint32}. */
  public static final Keys<Integer> BIG_ENDIAN_INT =
      Keys.of("big-endian-int/1", key -> INT.encode(Integer.reverseBytes(key)));

  /** Eight bytes, most significant first: Go's {@code binary.BigEndian.PutUint64}. */
  public static final Keys<Long> BIG_ENDIAN_LONG =
      Keys.of("big-endian-long/1", key -> Keys.LONG.encode(Long.reverseBytes(key)));

  private ForeignKeys() {}

  // A charset would replace a lone surrogate, which Guava hashes as it is.
  private static byte[] encodeChars(String key) {
    byte[] bytes = new byte[key.length() * Character.BYTES];
    ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).asCharBuffer().put(key);
    return bytes;
  }
}
