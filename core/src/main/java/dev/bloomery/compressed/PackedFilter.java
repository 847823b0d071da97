package dev.bloomery.compressed;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.StorableFilter;
import dev.bloomery.Verification;
import dev.bloomery.bloom.BloomCodecs;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.mapped.MappedFile;
import dev.bloomery.internal.storage.WordSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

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
    return pack((BloomView<K>) filter);
  }

  /**
   * Packs a filter in any home, a segment at a time. If it is larger than a third of the heap, its
   * code is kept in a temporary file.
   */
  public static <K> PackedFilter<K> pack(BloomView<K> filter) {
    BloomView<K> pinned = filter.pinned();
    return new PackedFilter<>(
        specOf(pinned),
        PackedBits.encode(pinned.plan(), false, pinned::readWords, PackedBits.ZEROS));
  }

  /**
   * Packs only the bits in which a filter differs from a base that the receiver already has. Either
   * may be in any home. Keys may have been dropped as well as added.
   *
   * @throws IllegalArgumentException naming the difference, if the filters do not match
   */
  public static <K> PackedFilter<K> delta(BloomView<K> filter, BloomView<K> base) {
    BloomView<K> pinned = filter.pinned();
    BloomView<K> pinnedBase = base.pinned();
    Spec<K> spec = specOf(pinned);
    checkMatches(spec, pinned.plan(), pinnedBase);
    return new PackedFilter<>(
        spec, PackedBits.encode(pinned.plan(), true, pinned::readWords, pinnedBase::readWords));
  }

  /** Loads a packed filter of any keys, to be asked with keys that are already encoded. */
  public static PackedFilter<byte[]> load(Path path) throws IOException {
    return load(path, Keys.encoded(Envelope.readHeader(path).summary().keysId()));
  }

  /** Loads a packed filter that unpacks to at most a third of the heap. */
  public static <K> PackedFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return load(path, keys, PackedBits.heapShare());
  }

  /**
   * Loads a packed filter that unpacks to at most {@code maxBytes}. The limit matters because a few
   * bytes can honestly describe a huge empty filter.
   *
   * @throws FilterFormatException if it is larger, damaged, or of another kind or other keys
   */
  public static <K> PackedFilter<K> load(Path path, Keys<K> keys, long maxBytes)
      throws IOException {
    return Envelope.load(
        path,
        FilterKind.PACKED,
        keys,
        parser(Math.min(maxBytes, Runtime.getRuntime().maxMemory())));
  }

  /** Loads a packed filter from a stream, which is left open just past the filter's last byte. */
  public static <K> PackedFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return load(in, keys, PackedBits.heapShare());
  }

  /** Loads a packed filter that unpacks to at most {@code maxBytes} from a stream. */
  public static <K> PackedFilter<K> load(InputStream in, Keys<K> keys, long maxBytes)
      throws IOException {
    return Envelope.load(
        in, FilterKind.PACKED, keys, parser(Math.min(maxBytes, Runtime.getRuntime().maxMemory())));
  }

  /**
   * Verifies a packed filter of any keys and opens it where it lies, so it needs no heap. Unpacking
   * fails if its file has been overwritten since.
   *
   * @param maxBytes the most that it may unpack to
   */
  public static PackedFilter<byte[]> map(Path path, long maxBytes) throws IOException {
    try (MappedFile file = MappedFile.forReading(path, Verification.WHOLE_FILE)) {
      Keys<byte[]> keys = Keys.encoded(file.header().summary().keysId());
      return file.read(PackedFilter.<byte[]>parser(maxBytes).expecting(FilterKind.PACKED, keys));
    }
  }

  /**
   * Returns a new filter with the bits and metadata that were packed.
   *
   * @throws FilterFormatException if this is a delta, or its code is damaged
   */
  public BloomFilter<K> unpack() throws FilterFormatException {
    return toHeap(wordsOf(null));
  }

  /**
   * Returns a new filter from a delta and its base, which is left unchanged. A whole filter needs
   * no base and ignores it, so a receiver can treat both alike.
   *
   * @throws FilterFormatException if the delta was made from another base, or its code is damaged
   */
  public BloomFilter<K> unpack(BloomView<K> base) throws FilterFormatException {
    return toHeap(wordsOf(base));
  }

  /**
   * Returns the unpacked filter as something to save, which decodes it a segment at a time and so
   * needs no heap. If the code is damaged or the base is not the right one, saving throws {@link
   * FilterFormatException} before the file is complete.
   *
   * @param base in any home; a whole filter needs none
   * @throws FilterFormatException if this is a delta, and the base is missing or of another shape
   */
  public StorableFilter unpacking(@Nullable BloomView<K> base) throws FilterFormatException {
    WordSource baseWords = wordsOf(base);
    BloomPlan plan = plan();
    Spec<K> unpacked =
        new Spec<>(FilterKind.BLOOM, keys(), plan.capacity(), plan.rate(), spec.metadata());
    return out ->
        Envelope.write(
            out,
            unpacked,
            plan.shape(),
            plan.bytes(),
            payload ->
                Unpacking.run(
                    bits,
                    baseWords,
                    words -> {
                      payload.putWords(plan.words(), words);
                      return payload;
                    }));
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

  private WordSource wordsOf(@Nullable BloomView<K> base) throws FilterFormatException {
    if (!isDelta()) {
      return PackedBits.ZEROS;
    } else if (base == null) {
      throw new FilterFormatException(
          "it is a delta; unpack it onto the base that it was made from");
    }
    BloomView<K> pinned = base.pinned();
    try {
      checkMatches(spec, plan(), pinned);
    } catch (IllegalArgumentException difference) {
      throw Unpacking.wrongBase(String.valueOf(difference.getMessage()));
    }
    return pinned::readWords;
  }

  private BloomFilter<K> toHeap(WordSource base) throws FilterFormatException {
    return Unpacking.run(
        bits, base, words -> BloomCodecs.copyOf(keys(), plan(), spec.metadata(), words));
  }

  private static <K> Envelope.Parser<K, PackedFilter<K>> parser(long maxBytes) {

    return (spec, header, payload) -> {
      long[] shape = header.shape(PackedBits.SHAPE_LENGTH);
      return new PackedFilter<>(
          spec, PackedBits.read(shape, spec.capacity(), spec.rate(), payload, maxBytes));
    };
  }

  private static <K> Spec<K> specOf(BloomView<K> filter) {
    BloomPlan plan = filter.plan();
    Metadata metadata = Metadata.of(filter.metadata().asMap());
    return new Spec<>(FilterKind.PACKED, filter.keys(), plan.capacity(), plan.rate(), metadata);
  }

  private static void checkMatches(Spec<?> spec, BloomPlan plan, BloomView<?> base) {
    spec.checkMatches(specOf(base), plan, base.plan());
  }
}
