package dev.bloomery.compat;

import static java.nio.ByteOrder.BIG_ENDIAN;

import dev.bloomery.Keys;
import dev.bloomery.compat.internal.hash.Murmur32;
import dev.bloomery.internal.math.Limits;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.LongPredicate;

/**
 * Spark's {@code org.apache.spark.util.sketch.BloomFilter}. Spark 4.1 writes version 2 and reads
 * both; earlier releases know only version 1.
 *
 * <p>Spark widens bytes, shorts and ints to longs, so {@link Keys#LONG} serves them all.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // SerialForm is written in its place.
public final class SparkFilter<K> extends ForeignBloomFilter<K> {
  private static final String FORMAT = "Spark";

  private final int version;
  private final int seed;

  private SparkFilter(Keys<K> keys, Shape shape, BitArray array, int version, int seed) {
    super(keys, shape, array);
    this.version = version;
    this.seed = seed;
  }

  /** Creates the version 2 filter that Spark 4.1's {@code create} would. */
  public static <K> SparkFilter<K> create(Keys<K> keys, long capacity, double rate) {
    return create(keys, capacity, rate, 0);
  }

  /** Creates a version 2 filter with a seed. */
  public static <K> SparkFilter<K> create(Keys<K> keys, long capacity, double rate, int seed) {
    return allocate(keys, theirShape(capacity, rate), 2, seed);
  }

  /** Creates a version 1 filter, which every Spark reads. It uses no more than 2^31 bits. */
  public static <K> SparkFilter<K> createV1(Keys<K> keys, long capacity, double rate) {
    return allocate(keys, theirShape(capacity, rate), 1, 0);
  }

  /** Creates a version 2 filter that is large enough for its rate to be a ceiling. */
  public static <K> SparkFilter<K> withCeiling(Keys<K> keys, long capacity, double rate) {
    Shape shape =
        theirShape(capacity, rate)
            .enlarged(ProbeRates::progression, Long.SIZE, Shape.MAX_WORD_BITS, FORMAT);
    return allocate(keys, shape, 2, 0);
  }

  /** Like {@link #withCeiling}, in version 1. */
  public static <K> SparkFilter<K> withCeilingV1(Keys<K> keys, long capacity, double rate) {
    Shape shape =
        theirShape(capacity, rate)
            .enlarged(ProbeRates::wrapping, Long.SIZE, DoubleHashing.REACH, FORMAT + " version 1");
    return allocate(keys, shape, 1, 0);
  }

  /** Loads a filter of either version. */
  public static <K> SparkFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return UntrustedInput.load(path, FORMAT, source -> parse(source, keys));
  }

  /** Loads a filter from a stream, which is left open just past the filter's last byte. */
  public static <K> SparkFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return UntrustedInput.load(in, FORMAT, source -> parse(source, keys));
  }

  private static <K> SparkFilter<K> allocate(Keys<K> keys, Shape shape, int version, int seed) {
    return new SparkFilter<>(keys, shape, BitArray.allocate(shape.bits()), version, seed);
  }

  private static Shape theirShape(long capacity, double rate) {
    long bits = Shape.wholeWordBits(FORMAT, capacity, rate);
    double bitsPerKey = Math.floor(Shape.optimalBits(capacity, rate)) / capacity;
    int probes = (int) Math.max(1, Math.round(bitsPerKey * Shape.LN2));
    return new Shape(bits, probes, capacity, rate);
  }

  private static <K> SparkFilter<K> parse(UntrustedInput source, Keys<K> keys) throws IOException {
    int version = (int) Limits.checkRange("the version", source.getBigEndian(Integer.BYTES), 1, 2);
    int probes = Shape.checkProbes(source.getBigEndian(Integer.BYTES), Shape.MAX_PROBES);
    int seed = version == 1 ? 0 : (int) source.getBigEndian(Integer.BYTES);
    Shape shape =
        Shape.inferred(Shape.bitsOfWords(source.getBigEndian(Integer.BYTES)), probes, 0.5);
    return new SparkFilter<>(keys, shape, source.getBits(shape.bytes(), BIG_ENDIAN), version, seed);
  }

  /** Returns 1 or 2. */
  public int version() {
    return version;
  }

  /** Returns the seed of the hash, which is 0 in version 1. */
  public int seed() {
    return seed;
  }

  @Override
  public void save(OutputStream out) throws IOException {
    DataOutputStream header = new DataOutputStream(out);
    header.writeInt(version);
    header.writeInt(probes());
    if (version == 2) {
      header.writeInt(seed);
    }
    header.writeInt((int) (bits() / Long.SIZE));
    array.write(out, shape.bytes(), BIG_ENDIAN);
    out.flush();
  }

  @Override
  public SparkFilter<K> copy() {
    return new SparkFilter<>(keys(), shape, array.copy(), version, seed);
  }

  @Override
  SerialForm.Reader reader() {
    return SerialForm.Plain.SPARK;
  }

  @Override
  boolean allBits(byte[] key, int offset, int length, LongPredicate test) {
    int start = Murmur32.spark(key, offset, length, seed);
    return allBits(start, Murmur32.spark(key, offset, length, start), test);
  }

  @Override
  boolean allBits(long key, LongPredicate test) {
    int start = Murmur32.of(key, seed);
    return allBits(start, Murmur32.of(key, start), test);
  }

  private boolean allBits(int start, int step, LongPredicate test) {
    if (version == 1) {
      return DoubleHashing.allBits(start, step, shape, test);
    }
    long probe = (long) start * Integer.MAX_VALUE;
    for (int left = probes(); left > 0; left--) {
      probe += step;
      if (!test.test((probe < 0 ? ~probe : probe) % bits())) {
        return false;
      }
    }
    return true;
  }

  @Override
  String hashing() {
    return FORMAT + (version == 1 ? " V1" : " V2 with seed " + seed);
  }

  @Override
  double rateAt(long count) {
    return version == 1
        ? ProbeRates.wrapping(reachableBits(), probes(), count)
        : ProbeRates.progression(bits(), probes(), count);
  }

  @Override
  long reachableBits() {
    return version == 1 ? Math.min(bits(), DoubleHashing.REACH) : bits();
  }
}
