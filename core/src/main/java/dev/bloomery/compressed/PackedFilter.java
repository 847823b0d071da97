package dev.bloomery.compressed;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.StorableFilter;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.format.Damage;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Spec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.LongUnaryOperator;

/**
 * A Bloom filter, or the changes to one, range-coded for transmission. It is immutable, and must be
 * unpacked to answer lookups.
 *
 * <pre>{@code
 * PackedFilter.pack(filter).save(out);
 * BloomFilter<String> received = PackedFilter.load(in, Keys.STRING).unpack();
 *
 * PackedFilter.delta(filter, yesterdays).save(out);
 * received = PackedFilter.load(in, Keys.STRING).unpack(received);
 * }</pre>
 *
 * <p>The code is as long as the entropy of the bits. An ordinary filter at capacity is half full
 * and does not shrink; one planned by {@link Transmission}, a partly filled one and a delta do.
 *
 * @param <K> the type of the keys
 */
public final class PackedFilter<K> implements StorableFilter {
  private final Spec<K> spec;
  private final PackedBits bits;

  private PackedFilter(Spec<K> spec, PackedBits bits) {
    this.spec = spec;
    this.bits = bits;
  }

  /**
   * Packs a filter with its keys id, seed, plan and metadata. Other threads may go on adding: the
   * result holds at least the keys whose add had returned before this call.
   */
  public static <K> PackedFilter<K> pack(BloomFilter<K> filter) {
    return new PackedFilter<>(
        specOf(filter), PackedBits.encode(filter.plan(), false, filter::word, PackedBits.ZEROS));
  }

  /**
   * Packs only the bits in which a filter differs from a base that the receiver already has. Keys
   * may have been dropped as well as added.
   *
   * @throws IllegalArgumentException naming the difference, if the filters do not match
   */
  public static <K> PackedFilter<K> delta(BloomFilter<K> filter, BloomFilter<K> base) {
    Spec<K> spec = specOf(filter);
    checkMatches(spec, filter.plan(), base);
    return new PackedFilter<>(
        spec, PackedBits.encode(filter.plan(), true, filter::word, base::word));
  }

  /** Loads a packed filter of any keys, to be asked with keys that are already encoded. */
  public static PackedFilter<byte[]> load(Path path) throws IOException {
    return load(path, Keys.encoded(Envelope.readHeader(path).summary().keysId()));
  }

  /** Loads a packed filter that unpacks to at most a third of the heap. */
  public static <K> PackedFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return load(path, keys, defaultMaxBytes());
  }

  /**
   * Loads a packed filter that unpacks to at most {@code maxBytes}. The limit matters because a few
   * bytes can honestly describe a huge empty filter.
   *
   * @throws FilterFormatException if it is larger, damaged, or of another kind or other keys
   */
  public static <K> PackedFilter<K> load(Path path, Keys<K> keys, long maxBytes)
      throws IOException {
    return Envelope.load(path, FilterKind.PACKED, keys, parser(maxBytes));
  }

  /** Loads a packed filter from a stream, which is left open just past the filter's last byte. */
  public static <K> PackedFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return load(in, keys, defaultMaxBytes());
  }

  /** Loads a packed filter that unpacks to at most {@code maxBytes} from a stream. */
  public static <K> PackedFilter<K> load(InputStream in, Keys<K> keys, long maxBytes)
      throws IOException {
    return Envelope.load(in, FilterKind.PACKED, keys, parser(maxBytes));
  }

  /**
   * Returns a new filter with the bits and metadata that were packed.
   *
   * @throws FilterFormatException if this is a delta, or its code is damaged
   */
  public BloomFilter<K> unpack() throws FilterFormatException {
    if (isDelta()) {
      throw new FilterFormatException(
          "it is a delta; unpack it onto the base that it was made from");
    }
    return decode(PackedBits.ZEROS);
  }

  /**
   * Returns a new filter from a delta and its base, which is left unchanged. A whole filter needs
   * no base and ignores it, so a receiver can treat both alike.
   *
   * @throws FilterFormatException if the delta was made from another base, or its code is damaged
   */
  public BloomFilter<K> unpack(BloomFilter<K> base) throws FilterFormatException {
    if (!isDelta()) {
      return unpack();
    }
    try {
      checkMatches(spec, plan(), base);
    } catch (IllegalArgumentException difference) {
      throw wrongBase(String.valueOf(difference.getMessage()));
    }
    return decode(base::word);
  }

  /** Returns whether unpacking needs a base. */
  public boolean isDelta() {
    return bits.delta();
  }

  /** Returns the size and shape of the unpacked filter. */
  public BloomPlan plan() {
    return bits.plan();
  }

  /** Returns how keys are encoded and hashed. */
  public Keys<K> keys() {
    return spec.keys();
  }

  /** Returns the number of bytes that {@code save} writes. */
  public long bytes() {
    long code = bits.codeBytes();
    return Header.encode(spec, bits.shape(), code).length + code + Integer.BYTES;
  }

  @Override
  public void save(OutputStream out) throws IOException {
    Envelope.write(out, spec, bits.shape(), bits.codeBytes(), bits::write);
  }

  @Override
  public String toString() {
    return spec.describe(this, "delta=" + isDelta(), "bytes=" + bytes());
  }

  private BloomFilter<K> decode(LongUnaryOperator base) throws FilterFormatException {
    Digest digest = new Digest();
    Digest baseDigest = new Digest();
    BloomFilter<K> filter;
    try {
      RangeDecoder code = bits.decoder();
      filter =
          BloomFilter.fromWords(
              keys(),
              plan(),
              i -> digest.pass(code.nextWord() ^ baseDigest.pass(base.applyAsLong(i))));
      code.finish();
    } catch (IllegalArgumentException refusal) {
      throw Damage.of(refusal);
    }
    if (isDelta() && baseDigest.value() != bits.baseDigest()) {
      throw wrongBase("its bits differ, so keys were added to it or a delta was missed");
    }
    if (digest.value() != bits.digest()) {
      throw Damage.checksum();
    }
    spec.metadata().asMap().forEach(filter.metadata()::put);
    return filter;
  }

  private static FilterFormatException wrongBase(String difference) {
    return new FilterFormatException("the delta was not made from this base: " + difference);
  }

  /** Leaves room for a base and for the code beside the unpacked filter. */
  private static long defaultMaxBytes() {
    return Runtime.getRuntime().maxMemory() / 3;
  }

  private static <K> Envelope.Parser<K, PackedFilter<K>> parser(long maxBytes) {
    long limit = Math.min(maxBytes, Runtime.getRuntime().maxMemory());
    return (spec, header, payload) -> {
      long[] shape = header.shape(PackedBits.SHAPE_LENGTH);
      return new PackedFilter<>(
          spec, PackedBits.read(shape, spec.capacity(), spec.rate(), payload, limit));
    };
  }

  private static <K> Spec<K> specOf(BloomFilter<K> filter) {
    BloomPlan plan = filter.plan();
    Metadata metadata = Metadata.of(filter.metadata().asMap());
    return new Spec<>(FilterKind.PACKED, filter.keys(), plan.capacity(), plan.rate(), metadata);
  }

  private static void checkMatches(Spec<?> spec, BloomPlan plan, BloomFilter<?> base) {
    spec.checkMatches(specOf(base), plan, base.plan());
  }
}
