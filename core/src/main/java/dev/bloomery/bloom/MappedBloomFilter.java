package dev.bloomery.bloom;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomFormat.Opened;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.MappedFile;
import dev.bloomery.internal.format.MappedWriter;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.io.AtomicFile;
import dev.bloomery.internal.io.WriterLock;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * A {@link BloomFilter} that lives in its file, so it needs no heap and opens at once at any size.
 * Any saved Bloom filter can be mapped, and any mapped one loaded. Its metadata is fixed.
 *
 * <p>A file has one writer at a time, and any number of readers, who see adds as they happen. A key
 * whose add has returned survives the death of the process. It survives a power cut once {@link
 * #sync()} or {@link #close()} has returned.
 *
 * <p>Opening checks the header alone. The first change reads the whole file to check it, and throws
 * {@link UncheckedIOException} if it is damaged; closing after a change reads it again to renew the
 * checksum. Any use after closing throws {@link IllegalStateException}.
 *
 * @param <K> the type of the keys
 */
public final class MappedBloomFilter<K> extends BloomFilter<K> implements Closeable {
  private enum State {
    UNCHANGED,
    CHANGING,
    CLOSED
  }

  private final MappedWriter file;
  private final WriterLock lock;
  private volatile State state = State.UNCHANGED;

  private MappedBloomFilter(Opened<K> opened, MappedWriter file, WriterLock lock) {
    super(opened.spec(), opened.bits());
    this.file = file;
    this.lock = lock;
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
    Spec<K> spec =
        new Spec<>(FilterKind.BLOOM, keys, plan.capacity(), plan.rate(), Metadata.of(metadata));
    try (WriterLock creating = WriterLock.acquire(path, Duration.ZERO)) {
      if (Files.exists(path)) {
        throw new FileAlreadyExistsException(path.toString(), null, "the file already exists");
      }
      long free = Files.getFileStore(creating.target().resolveSibling("")).getUsableSpace();
      if (free < plan.bytes()) {
        throw new IOException(path + " needs " + plan.bytes() + " bytes, and the disk has " + free);
      }
      AtomicFile.replace(
          path,
          out ->
              Envelope.write(
                  out,
                  spec,
                  plan.shape(),
                  plan.bytes(),
                  payload -> putZeros(payload, plan.bytes())));
      return open(path, keys);
    }
  }

  /**
   * Opens a filter for reading and writing.
   *
   * @throws IOException if another writer has it open
   */
  public static <K> MappedBloomFilter<K> open(Path path, Keys<K> keys) throws IOException {
    WriterLock lock = WriterLock.acquire(path, Duration.ZERO);
    MappedWriter file = null;
    try {
      file = MappedWriter.open(path);
      Opened<K> opened = BloomFormat.map(path, file.mapped(), keys);
      // A save over this path, even by this thread, would leave the mapping on a deleted file.
      lock.makeExclusive();
      return new MappedBloomFilter<>(opened, file, lock);
    } catch (IOException | RuntimeException failure) {
      try (WriterLock unusedLock = lock;
          MappedWriter unusedFile = file) {
        throw failure;
      }
    }
  }

  /** Opens a filter for lookups alone. This needs neither the lock nor the right to write. */
  public static <K> ReadOnlyBloomFilter<K> openReadOnly(Path path, Keys<K> keys)
      throws IOException {
    Opened<K> opened = BloomFormat.map(path, MappedFile.forReading(path), keys);
    return new ReadOnlyBloomFilter<>(new BloomFilter<>(opened.spec(), opened.bits()));
  }

  /** Waits until every key added so far is on the disk. */
  public void sync() throws IOException {
    forReading();
    file.sync();
  }

  /** Syncs, renews the checksum if the filter was changed, and lets the next writer in. */
  @Override
  public synchronized void close() throws IOException {
    State before = state;
    if (before == State.CLOSED) {
      return;
    }
    state = State.CLOSED;
    try (WriterLock unusedLock = lock;
        MappedWriter unusedFile = file) {
      super.forReading().locks.close();
      if (before == State.CHANGING || file.mapped().header().summary().checksumStale()) {
        file.endChanges();
      }
    }
  }

  @Override
  BloomBits forReading() {
    if (state == State.CLOSED) {
      throw SegmentLocks.closed();
    }
    return super.forReading();
  }

  @Override
  BloomBits forWriting() {
    if (state == State.UNCHANGED) {
      beginChanges();
    }
    return forReading();
  }

  private synchronized void beginChanges() {
    if (state == State.UNCHANGED) {
      try {
        file.beginChanges();
      } catch (IOException failure) {
        throw new UncheckedIOException(failure.getMessage(), failure);
      }
      state = State.CHANGING;
    }
  }

  /** Really writes the zeros: a sparse file on a full disk would crash a later add. */
  private static void putZeros(PayloadWriter payload, long bytes) throws IOException {
    byte[] zeros = new byte[1 << 20];
    for (long left = bytes; left > 0; left -= zeros.length) {
      payload.putBytes(zeros, 0, (int) Math.min(left, zeros.length));
    }
  }
}
