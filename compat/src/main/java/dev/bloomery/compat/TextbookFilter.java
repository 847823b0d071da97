package dev.bloomery.compat;

import dev.bloomery.Keys;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Rates;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/**
 * The filter of tutorials: each of a list of hash functions picks one bit. It is stored as a Go
 * {@code bitset.BitSet}, which does not record the functions.
 *
 * <p>Use it only to match a filter that exists. Sizing and {@link #stats()} assume ideal hashes,
 * and the usual ones are far from that: with a million short ids, {@link #bloomx} errs on 0.15% of
 * a million others, and a {@link dev.bloomery.bloom.BloomFilter} of the same size on none.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // SerialForm is written in its place.
public final class TextbookFilter<K> extends ForeignBloomFilter<K> {
  /** The hash functions of {@link #bloomx}: BKDR with the seeds 7, 11, 13, 31, 37 and 61. */
  public static final List<TextbookHash> BLOOMX_HASHES =
      LongStream.of(7, 11, 13, 31, 37, 61).mapToObj(TextbookHash::bkdr).toList();

  private static final String FORMAT = "textbook";
  private static final long BLOOMX_BITS = 1L << 25;

  private final TextbookHash[] hashes;

  private TextbookFilter(Keys<K> keys, Shape shape, BitArray array, List<TextbookHash> hashes) {
    super(keys, shape, array);
    this.hashes = List.copyOf(hashes).toArray(TextbookHash[]::new);
  }

  /** Creates the smallest filter that would keep a rate if the hash functions were ideal. */
  public static <K> TextbookFilter<K> create(
      Keys<K> keys, long capacity, double rate, List<TextbookHash> hashes) {
    Limits.checkCapacity(capacity);
    Limits.checkRate(rate);
    int probes = count(hashes);
    long bits =
        Rates.leastSize(
            Shape.MAX_BITS,
            size -> Rates.classic((double) size, probes, (double) capacity) <= rate);
    Shape shape = new Shape(Shape.checkBits(bits), probes, capacity, rate);
    return new TextbookFilter<>(keys, shape, BitArray.allocate(bits), hashes);
  }

  /** Creates a filter of so many bits. */
  public static <K> TextbookFilter<K> exact(Keys<K> keys, long bits, List<TextbookHash> hashes) {
    Shape shape = Shape.inferred(Shape.checkBits(bits), count(hashes), 0.5);
    return new TextbookFilter<>(keys, shape, BitArray.allocate(bits), hashes);
  }

  /** Creates the "bloomx" filter of 2^25 bits. Unlike the original, it finds an added empty key. */
  public static <K> TextbookFilter<K> bloomx(Keys<K> keys) {
    return exact(keys, BLOOMX_BITS, BLOOMX_HASHES);
  }

  /** Loads a filter that was built with these hash functions. */
  public static <K> TextbookFilter<K> load(Path path, Keys<K> keys, List<TextbookHash> hashes)
      throws IOException {
    return UntrustedInput.load(path, FORMAT, parser(keys, hashes));
  }

  /** Loads a filter from a stream, which is left open just past the filter's last byte. */
  public static <K> TextbookFilter<K> load(InputStream in, Keys<K> keys, List<TextbookHash> hashes)
      throws IOException {
    return UntrustedInput.load(in, FORMAT, parser(keys, hashes));
  }

  private static <K> UntrustedInput.Parser<TextbookFilter<K>> parser(
      Keys<K> keys, List<TextbookHash> hashes) {
    int probes = count(hashes);
    return source -> {
      GoBitset stored = GoBitset.parse(source);
      Shape shape = Shape.inferred(Shape.checkBits(stored.length()), probes, 0.5);
      return new TextbookFilter<>(keys, shape, stored.array(), hashes);
    };
  }

  private static int count(List<TextbookHash> hashes) {
    return (int) Limits.checkRange("the number of hashes", hashes.size(), 1, Shape.MAX_PROBES);
  }

  @Override
  public void save(OutputStream out) throws IOException {
    new GoBitset(bits(), array).write(out);
  }

  @Override
  public TextbookFilter<K> copy() {
    return new TextbookFilter<>(keys(), shape, array.copy(), List.of(hashes));
  }

  @Override
  SerialForm.Reader reader() {
    return new SerialForm.Textbook(List.of(hashes));
  }

  @Override
  boolean allBits(byte[] key, int offset, int length, LongPredicate test) {
    for (TextbookHash function : hashes) {
      if (!test.test(Long.remainderUnsigned(function.hash(key, offset, length), bits()))) {
        return false;
      }
    }
    return true;
  }

  @Override
  String hashing() {
    return FORMAT + " " + List.of(hashes);
  }
}
