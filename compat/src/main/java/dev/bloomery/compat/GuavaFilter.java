package dev.bloomery.compat;

import static java.nio.ByteOrder.BIG_ENDIAN;

import dev.bloomery.Keys;
import dev.bloomery.compat.internal.hash.Murmur128;
import dev.bloomery.internal.math.Limits;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.LongPredicate;
import java.util.stream.Collector;

/**
 * Guava's {@code BloomFilter}, as its {@code writeTo} and {@code readFrom} store it.
 *
 * <p>The keys stand for the funnel. {@link GuavaKeys} makes them of any funnel. Without Guava, take
 * {@link Keys#STRING} for {@code stringFunnel(UTF_8)}, {@link Keys#BYTES} for {@code
 * byteArrayFunnel}, {@link Keys#INT} and {@link Keys#LONG} for the numbers' funnels, and {@link
 * ForeignKeys#CHARS} for {@code unencodedCharsFunnel}.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // SerialForm is written in its place.
public final class GuavaFilter<K> extends ForeignBloomFilter<K> {
  private static final String FORMAT = "Guava";
  private static final int MAX_PROBES = 255;

  /** How a key's hash becomes its bits. */
  public enum Strategy {
    /** Guava's first strategy, which uses no more than 2^31 bits. */
    MURMUR128_MITZ_32,
    /** The strategy of every filter that Guava creates today. */
    MURMUR128_MITZ_64
  }

  private final Strategy strategy;

  private GuavaFilter(Keys<K> keys, Shape shape, BitArray array, Strategy strategy) {
    super(keys, shape, array);
    this.strategy = strategy;
  }

  /** Creates the filter that Guava's {@code create} would. */
  public static <K> GuavaFilter<K> create(Keys<K> keys, long capacity, double rate) {
    return create(keys, capacity, rate, Strategy.MURMUR128_MITZ_64);
  }

  /** Creates a filter with either strategy. */
  public static <K> GuavaFilter<K> create(
      Keys<K> keys, long capacity, double rate, Strategy strategy) {
    Shape shape = theirShape(capacity, rate);
    return new GuavaFilter<>(keys, shape, BitArray.allocate(shape.bits()), strategy);
  }

  /** Creates a filter that is large enough for its rate to be a ceiling. */
  public static <K> GuavaFilter<K> withCeiling(Keys<K> keys, long capacity, double rate) {
    Shape shape =
        theirShape(capacity, rate)
            .enlarged(ProbeRates::wrapping, Long.SIZE, Shape.MAX_WORD_BITS, FORMAT);
    return new GuavaFilter<>(
        keys, shape, BitArray.allocate(shape.bits()), Strategy.MURMUR128_MITZ_64);
  }

  /** Returns a collector of a stream, parallel or not, into the filter that Guava's would make. */
  public static <K> Collector<K, ?, GuavaFilter<K>> toBloomFilter(
      Keys<K> keys, long capacity, double rate) {
    return Collector.of(
        () -> create(keys, capacity, rate),
        GuavaFilter::add,
        (filter, other) -> {
          filter.merge(other);
          return filter;
        },
        Collector.Characteristics.CONCURRENT,
        Collector.Characteristics.UNORDERED);
  }

  private static Shape theirShape(long capacity, double rate) {
    long bits = Shape.wholeWordBits(FORMAT, capacity, rate);
    long probes = Math.max(1, Math.round(-StrictMath.log(rate) / Shape.LN2));
    if (probes > MAX_PROBES) {
      throw new IllegalArgumentException(
          "a rate of " + rate + " needs more than Guava's 255 probes; ask for 1e-76 or more");
    }
    return new Shape(bits, (int) probes, capacity, rate);
  }

  /** Loads a filter of either strategy. */
  public static <K> GuavaFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return UntrustedInput.load(path, FORMAT, source -> parse(source, keys));
  }

  /** Loads a filter from a stream, which is left open just past the filter's last byte. */
  public static <K> GuavaFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return UntrustedInput.load(in, FORMAT, source -> parse(source, keys));
  }

  private static <K> GuavaFilter<K> parse(UntrustedInput source, Keys<K> keys) throws IOException {
    boolean legacy = Limits.checkRange("the strategy", source.getByte(), 0, 1) == 0;
    int probes = Shape.checkProbes(source.getByte(), MAX_PROBES);
    Shape shape =
        Shape.inferred(Shape.bitsOfWords(source.getBigEndian(Integer.BYTES)), probes, 0.5);
    Strategy strategy = legacy ? Strategy.MURMUR128_MITZ_32 : Strategy.MURMUR128_MITZ_64;
    return new GuavaFilter<>(keys, shape, source.getBits(shape.bytes(), BIG_ENDIAN), strategy);
  }

  /** Returns how a key's hash becomes its bits. */
  public Strategy strategy() {
    return strategy;
  }

  @Override
  public void save(OutputStream out) throws IOException {
    DataOutputStream header = new DataOutputStream(out);
    header.writeByte(isLegacy() ? 0 : 1);
    header.writeByte(probes());
    header.writeInt((int) (bits() / Long.SIZE));
    array.write(out, shape.bytes(), BIG_ENDIAN);
    out.flush();
  }

  @Override
  public GuavaFilter<K> copy() {
    return new GuavaFilter<>(keys(), shape, array.copy(), strategy);
  }

  @Override
  SerialForm.Reader reader() {
    return SerialForm.Plain.GUAVA;
  }

  @Override
  boolean allBits(byte[] key, int offset, int length, LongPredicate test) {
    Murmur128 hash = Murmur128.of(key, offset, length);
    return allBits(hash.first(), hash.second(), test);
  }

  @Override
  boolean allBits(long key, LongPredicate test) {
    Murmur128 hash = Murmur128.of(key);
    return allBits(hash.first(), hash.second(), test);
  }

  private boolean allBits(long start, long step, LongPredicate test) {
    if (isLegacy()) {
      return DoubleHashing.allBits((int) start, (int) (start >>> 32), shape, test);
    }
    long bits = bits();
    long probe = start;
    for (int left = probes(); left > 0; left--, probe += step) {
      if (!test.test((probe & Long.MAX_VALUE) % bits)) {
        return false;
      }
    }
    return true;
  }

  @Override
  String hashing() {
    return FORMAT + " " + strategy;
  }

  @Override
  long reachableBits() {
    return isLegacy() ? Math.min(bits(), DoubleHashing.REACH) : bits();
  }

  @Override
  double rateAt(long count) {
    return ProbeRates.wrapping(reachableBits(), probes(), count);
  }

  private boolean isLegacy() {
    return strategy == Strategy.MURMUR128_MITZ_32;
  }
}
