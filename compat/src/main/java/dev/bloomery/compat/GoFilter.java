package dev.bloomery.compat;

import dev.bloomery.Keys;
import dev.bloomery.StorableFilter;
import dev.bloomery.compat.internal.hash.Murmur128;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.LongPredicate;

/**
 * The filter of Go's {@code bits-and-blooms/bloom} v3, and of {@code willf/bloom} from v2.0.1 on.
 * Files of v2.0.0 look the same but are hashed differently, and would miss their keys.
 *
 * <p>Go's filter takes only bytes, so the keys must encode a number as the Go program did: {@link
 * Keys#LONG} for {@code binary.LittleEndian}, {@link ForeignKeys#BIG_ENDIAN_LONG} for the reverse.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // SerialForm is written in its place.
public final class GoFilter<K> extends ForeignBloomFilter<K> {
  private static final String FORMAT = "Go";

  /** A bitset may be shorter than m, but a few bytes must not make us allocate gigabytes. */
  private static final long MAX_MISSING_BITS = 1L << 23;

  private final GoBitset bitset;

  private GoFilter(Keys<K> keys, Shape shape, GoBitset bitset) {
    super(keys, shape, bitset.array());
    this.bitset = bitset;
  }

  /** Creates the filter that Go's {@code NewWithEstimates} would. */
  public static <K> GoFilter<K> create(Keys<K> keys, long capacity, double rate) {
    return allocate(keys, theirShape(capacity, rate));
  }

  /** Creates a filter that is large enough for its rate to be a ceiling. */
  public static <K> GoFilter<K> withCeiling(Keys<K> keys, long capacity, double rate) {
    return allocate(
        keys,
        theirShape(capacity, rate).enlarged(ProbeRates::interleaved, 1, Shape.MAX_BITS, FORMAT));
  }

  private static Shape theirShape(long capacity, double rate) {
    double bits = Math.ceil(Shape.optimalBits(capacity, rate));
    Shape.checkFits(bits / Byte.SIZE, Shape.MAX_BITS / Byte.SIZE, FORMAT, capacity, rate);
    int probes = (int) Math.ceil(Shape.LN2 * bits / capacity);
    return new Shape((long) bits, probes, capacity, rate);
  }

  /** Creates the filter that Go's {@code New(m, k)} would. */
  public static <K> GoFilter<K> exact(Keys<K> keys, long bits, int probes) {
    return allocate(keys, checkedShape(bits, probes));
  }

  /** Loads what {@code WriteTo} or {@code MarshalBinary} wrote. */
  public static <K> GoFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return UntrustedInput.load(path, FORMAT, source -> parse(source, keys));
  }

  /** Loads a filter from a stream, which is left open just past the filter's last byte. */
  public static <K> GoFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return UntrustedInput.load(in, FORMAT, source -> parse(source, keys));
  }

  /** Loads what {@code MarshalJSON} wrote, up to 1 GiB of it. */
  public static <K> GoFilter<K> loadJson(Path path, Keys<K> keys) throws IOException {
    return UntrustedInput.load(path, GoJson.FORMAT, source -> parseJson(source, keys));
  }

  /** Loads the JSON form from a stream, which is read to its end and left open. */
  public static <K> GoFilter<K> loadJson(InputStream in, Keys<K> keys) throws IOException {
    return UntrustedInput.load(in, GoJson.FORMAT, source -> parseJson(source, keys));
  }

  private static <K> GoFilter<K> allocate(Keys<K> keys, Shape shape) {
    return new GoFilter<>(keys, shape, new GoBitset(shape.bits(), BitArray.allocate(shape.bits())));
  }

  private static <K> GoFilter<K> parse(UntrustedInput source, Keys<K> keys) throws IOException {
    Shape shape = checkedShape(source.getBigEndian(Long.BYTES), source.getBigEndian(Long.BYTES));
    return over(keys, shape, GoBitset.parse(source));
  }

  private static <K> GoFilter<K> parseJson(UntrustedInput source, Keys<K> keys) throws IOException {
    GoJson json = GoJson.parse(source);
    return over(keys, checkedShape(json.bits(), json.probes()), json.bitset());
  }

  private static Shape checkedShape(long bits, long probes) {
    return Shape.inferred(Shape.checkBits(bits), Shape.checkProbes(probes, Shape.MAX_PROBES), 1);
  }

  private static <K> GoFilter<K> over(Keys<K> keys, Shape shape, GoBitset stored) {
    if (shape.bits() - stored.length() > MAX_MISSING_BITS) {
      throw new IllegalArgumentException(
          "its header claims " + shape.bits() + " bits and its bitset has " + stored.length());
    }
    BitArray array = stored.array().withRoomFor(shape.bits());
    return new GoFilter<>(keys, shape, new GoBitset(stored.length(), array));
  }

  /** Writes the binary form. */
  @Override
  public void save(OutputStream out) throws IOException {
    DataOutputStream header = new DataOutputStream(out);
    header.writeLong(bits());
    header.writeLong(probes());
    bitset.write(out);
  }

  /** Returns a view that saves this filter in the JSON form: {@code filter.asJson().save(path)}. */
  public StorableFilter asJson() {
    return new GoJson(bits(), probes(), bitset)::write;
  }

  @Override
  public GoFilter<K> copy() {
    return new GoFilter<>(keys(), shape, new GoBitset(bitset.length(), array.copy()));
  }

  @Override
  SerialForm.Reader reader() {
    return SerialForm.Plain.GO;
  }

  @Override
  boolean allBits(byte[] key, int offset, int length, LongPredicate test) {
    Murmur128 starts = Murmur128.of(key, offset, length);
    Murmur128 steps = Murmur128.ofExtended(key, offset, length);
    return allBits(starts.first(), starts.second(), steps.first(), steps.second(), test);
  }

  @Override
  boolean allBits(long key, LongPredicate test) {
    Murmur128 starts = Murmur128.of(key);
    Murmur128 steps = Murmur128.ofExtended(key);
    return allBits(starts.first(), starts.second(), steps.first(), steps.second(), test);
  }

  private boolean allBits(
      long evenStart, long oddStart, long outerStep, long innerStep, LongPredicate test) {
    for (int i = 0; i < probes(); i++) {
      long start = i % 2 == 0 ? evenStart : oddStart;
      long step = i % 4 == 0 || i % 4 == 3 ? outerStep : innerStep;
      if (!test.test(Long.remainderUnsigned(start + i * step, bits()))) {
        return false;
      }
    }
    return true;
  }

  @Override
  double rateAt(long count) {
    return ProbeRates.interleaved(bits(), probes(), count);
  }

  @Override
  String hashing() {
    return FORMAT;
  }
}
