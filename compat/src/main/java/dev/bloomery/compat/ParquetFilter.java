package dev.bloomery.compat;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.bloomery.Keys;
import dev.bloomery.StorableFilter;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Rates;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.LongPredicate;

/**
 * Parquet's split-block filter: a key sets one bit in each 32-bit word of one 256-bit block. It is
 * stored as inside a Parquet file, where a column's {@code bloom_filter_offset} points at it.
 *
 * <p>The keys follow the column's physical type: {@link Keys#STRING} or {@link Keys#BYTES} for byte
 * arrays, {@link Keys#LONG} for INT64, and {@link ForeignKeys} for INT32, FLOAT and DOUBLE.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // SerialForm is written in its place.
public final class ParquetFilter<K> extends ForeignBloomFilter<K> {
  private static final String FORMAT = "Parquet";
  private static final Hasher64 XXH64 = Hashing.xxh64();
  private static final int BLOCK_BYTES = 32;
  private static final int BLOCK_BITS = BLOCK_BYTES * Byte.SIZE;
  private static final int MOST_SIZED_BYTES = 128 << 20;
  private static final double DEFAULT_RATE = 0.01;
  private static final int[] SALTS = {
    0x47B6137B, 0x44974D91, 0x8824AD5B, 0xA2B7289D, 0x705495C7, 0x2DF1424B, 0x9EFC4947, 0x5C6BFB31
  };

  private ParquetFilter(Keys<K> keys, Shape shape, BitArray array) {
    super(keys, shape, array);
  }

  /**
   * Creates the filter that parquet-java would. A request past its 128 MiB is refused, where
   * parquet-java would quietly give a worse rate.
   */
  public static <K> ParquetFilter<K> create(Keys<K> keys, long capacity, double rate) {
    double ideal = Limits.checkCapacity(capacity) * bitsPerKey(Limits.checkRate(rate));
    Shape.checkFits(ideal / Byte.SIZE, MOST_SIZED_BYTES, FORMAT, capacity, rate);
    // This clears one bit instead of rounding to a block, as parquet-java does.
    long bytes = ((long) ideal + BLOCK_BITS - 1 & ~BLOCK_BITS) / Byte.SIZE;
    long powerOfTwo = Long.highestOneBit(2 * Math.max(bytes, BLOCK_BYTES) - 1);
    long bits = Math.min(powerOfTwo, MOST_SIZED_BYTES) * Byte.SIZE;
    Shape shape = new Shape(bits, SALTS.length, capacity, rate);
    return new ParquetFilter<>(keys, shape, BitArray.allocate(bits));
  }

  /** Creates a filter that is large enough for its rate to be a ceiling. */
  public static <K> ParquetFilter<K> withCeiling(Keys<K> keys, long capacity, double rate) {
    Shape least =
        new Shape(BLOCK_BITS, SALTS.length, Limits.checkCapacity(capacity), Limits.checkRate(rate))
            .enlarged(
                ParquetFilter::rateAt, BLOCK_BITS, (long) MOST_SIZED_BYTES * Byte.SIZE, FORMAT);
    // Arrow reads only powers of two.
    long bits = Long.highestOneBit(2 * least.bits() - 1);
    return new ParquetFilter<>(
        keys, new Shape(bits, SALTS.length, capacity, rate), BitArray.allocate(bits));
  }

  /**
   * Creates a filter whose bitset has so many bytes, a multiple of 32. The format allows any such
   * size, but Arrow C++, and so PyArrow, refuses one that is not a power of two.
   */
  public static <K> ParquetFilter<K> exact(Keys<K> keys, int bytes) {
    Shape shape = checkedShape(bytes);
    return new ParquetFilter<>(keys, shape, BitArray.allocate(shape.bits()));
  }

  /** Loads a file that holds just a filter: its Thrift header and its bitset. */
  public static <K> ParquetFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return UntrustedInput.load(
        path, FORMAT, source -> parse(source, ParquetHeader.parse(source), keys));
  }

  /** Loads a filter from a stream, which is left open just past the filter's last byte. */
  public static <K> ParquetFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return UntrustedInput.load(
        in, FORMAT, source -> parse(source, ParquetHeader.parse(source), keys));
  }

  /** Loads a bitset with no header, which is what parquet-java's {@code writeTo} writes. */
  public static <K> ParquetFilter<K> loadBitset(byte[] bitset, Keys<K> keys) throws IOException {
    return UntrustedInput.load(bitset, FORMAT, source -> parse(source, bitset.length, keys));
  }

  private static <K> ParquetFilter<K> parse(UntrustedInput source, long bytes, Keys<K> keys)
      throws IOException {
    return new ParquetFilter<>(keys, checkedShape(bytes), source.getBits(bytes, LITTLE_ENDIAN));
  }

  /** The probes say nothing about the rate, so the capacity is that at Parquet's default one. */
  private static Shape checkedShape(long bytes) {
    if (bytes <= 0 || bytes > Integer.MAX_VALUE || bytes % BLOCK_BYTES != 0) {
      throw new IllegalArgumentException(
          "the size must be a positive multiple of 32 bytes under 2 GiB, got " + bytes);
    }
    long bits = bytes * Byte.SIZE;
    return new Shape(bits, SALTS.length, (long) (bits / bitsPerKey(DEFAULT_RATE)), 0);
  }

  /** Parquet's formula, which leaves out that some blocks get more keys than others. */
  private static double bitsPerKey(double rate) {
    return Math.abs(SALTS.length / StrictMath.log(1 - StrictMath.pow(rate, 1.0 / SALTS.length)));
  }

  /** Writes the Thrift header and the bitset. */
  @Override
  public void save(OutputStream out) throws IOException {
    ParquetHeader.write(out, shape.bytes());
    asBitset().save(out);
  }

  /** Returns a view that saves the bitset alone, for parquet-java's constructor to take. */
  public StorableFilter asBitset() {
    return out -> {
      array.write(out, shape.bytes(), LITTLE_ENDIAN);
      out.flush();
    };
  }

  @Override
  public ParquetFilter<K> copy() {
    return new ParquetFilter<>(keys(), shape, array.copy());
  }

  @Override
  SerialForm.Reader reader() {
    return SerialForm.Plain.PARQUET;
  }

  @Override
  boolean allBits(byte[] key, int offset, int length, LongPredicate test) {
    return allBitsOfHash(XXH64.hashBytesToLong(key, offset, length), test);
  }

  @Override
  boolean allBits(long key, LongPredicate test) {
    return allBitsOfHash(XXH64.hashLongToLong(key), test);
  }

  private boolean allBitsOfHash(long hash, LongPredicate test) {
    long block = ((hash >>> 32) * (bits() / BLOCK_BITS)) >>> 32;
    long word = block * BLOCK_BITS;
    for (int salt : SALTS) {
      if (!test.test(word + (((int) hash * salt) >>> 27))) {
        return false;
      }
      word += Integer.SIZE;
    }
    return true;
  }

  @Override
  String hashing() {
    return FORMAT;
  }

  @Override
  double rateAt(long count) {
    return rateAt(bits(), SALTS.length, count);
  }

  /** Within its block a key is only 32 bits of hash, which another key there may share. */
  private static double rateAt(long bits, int probes, long count) {
    double sameHash = (double) count * BLOCK_BITS / bits * 0x1p-32;
    return Math.min(1, Rates.blocked((double) bits, probes, (double) count) + sameHash);
  }
}
