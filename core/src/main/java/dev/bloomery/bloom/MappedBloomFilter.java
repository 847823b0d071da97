package dev.bloomery.bloom;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.Metadata;
import dev.bloomery.Verification;
import dev.bloomery.internal.bloom.BloomBits;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.mapped.MappedBits;
import dev.bloomery.internal.mapped.MappedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.Map;

/**
 * A {@link BloomFilter} that lives in its file, so it needs no heap at any size. Any saved Bloom
 * filter can be mapped, and any mapped one loaded. Its metadata is fixed.
 *
 * <p>A file has one writer at a time, and any number of readers, who see adds as they happen. A key
 * whose add has returned survives the death of the process. It survives a power cut once {@link
 * #sync()} or {@link #close()} has returned.
 *
 * <p>Opening reads the whole file to verify it, and closing after a change reads it again to renew
 * the checksum. Any use after closing throws {@link IllegalStateException}. If the file is
 * overwritten or truncated meanwhile, calls fail as those of a {@link MappedFilter} do, and so does
 * closing.
 *
 * <p>A serialized one comes back as a {@link BloomFilter} on the heap.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class MappedBloomFilter<K> extends BloomFilter<K> implements Closeable {
  private final MappedBits bits;
  private final MappedWriter writer;

  private MappedBloomFilter(Spec<K> spec, Shape shape, MappedBits bits, MappedWriter writer) {
    super(spec, shape, bits);
    this.bits = bits;
    this.writer = writer;
  }

  /**
   * Creates an empty filter in a new file. All its disk space is claimed now.
   *
   * @throws FileAlreadyExistsException if the file exists
   */
  public static <K> MappedBloomFilter<K> create(Path path, Keys<K> keys, long capacity, double rate)
      throws IOException {
    return create(path, keys, BloomPlan.of(capacity, rate), Map.of());
  }

  /** Creates an empty filter in a new file, to a plan and with the caller's metadata. */
  public static <K> MappedBloomFilter<K> create(
      Path path, Keys<K> keys, BloomPlan plan, Map<String, String> metadata) throws IOException {
    Spec<K> spec = BloomCodec.specOf(keys, plan, Metadata.of(metadata));
    return over(MappedWriter.create(path, spec, plan.shape(), plan.bytes()), keys);
  }

  /**
   * Verifies a filter, and opens it for reading and writing.
   *
   * @throws IOException if it is damaged, or another writer has it open
   */
  public static <K> MappedBloomFilter<K> open(Path path, Keys<K> keys) throws IOException {
    return open(path, keys, Verification.WHOLE_FILE);
  }

  /**
   * Like {@link #open(Path, Keys)}. A payload that is not verified now is verified by the first
   * change, which throws {@link java.io.UncheckedIOException} if it is damaged.
   */
  public static <K> MappedBloomFilter<K> open(Path path, Keys<K> keys, Verification verification)
      throws IOException {
    return over(MappedWriter.open(path, verification), keys);
  }

  private static <K> MappedBloomFilter<K> over(MappedWriter writer, Keys<K> keys)
      throws IOException {
    return writer.read(
        (header, payload) -> {
          Spec<K> spec = header.spec(FilterKind.BLOOM, keys).frozen();
          BloomBits stored = BloomCodec.readBits(spec, header, payload);
          MappedBits bits = new MappedBits(stored, writer.file(), writer::beforeChange);
          return new MappedBloomFilter<>(spec, stored.shape(), bits, writer);
        });
  }

  /** Waits until every key added so far is on the disk. */
  public void sync() throws IOException {
    bits.checkOpen();
    writer.sync();
  }

  /** Syncs, renews the checksum if the filter was changed, and lets the next writer in. */
  @Override
  public synchronized void close() throws IOException {
    if (bits.close()) {
      writer.close();
    }
  }
}
