package dev.bloomery.internal.home;

import dev.bloomery.Ability;
import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterLock;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.MutableFilter;
import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.Verification;
import dev.bloomery.bloom.BloomCodecs;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.bloom.MappedBloomFilter;
import dev.bloomery.file.FilterFiles;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A local file, which has one writer at a time. Small filters are fastest on the heap. A large one
 * is mapped, which needs no heap, and spares rewriting a Bloom filter for the sake of a few keys.
 */
public final class FileHome implements FilterHome {
  private static final int TAIL_BYTES = 4096;

  private final Path path;
  private final Duration patience;
  private final long mapAbove;
  private final Deque<Closeable> held = new ArrayDeque<>();
  private @Nullable FilterLock lock;
  private List<String> waitingExceptions = List.of();

  /** How the file ended when this writer last read or wrote it. */
  private @Nullable ByteBuffer knownTail;

  /**
   * Names a file, and does not touch it yet.
   *
   * @param patience how long to wait for another writer
   * @param mapAbove the bytes of the largest filter that is loaded although it could be mapped
   */
  public FileHome(Path path, Duration patience, long mapAbove) {
    this.path = path;
    this.patience = patience;
    this.mapAbove = mapAbove;
  }

  @Override
  public boolean exists() {
    return Files.exists(path);
  }

  @Override
  public boolean claim() throws IOException {
    lock();
    return exists();
  }

  /** Claims a file that is to be read and written back, which fails if it changes in between. */
  public void claimForUpdate() throws IOException {
    // Saving renames a new file over the old one, which the system would allow in any case.
    if (claim() && !Files.isWritable(path)) {
      throw new AccessDeniedException(path.toString());
    }
    knownTail = exists() ? tail() : null;
  }

  /** Returns the folder in which a new file is written, with symbolic links followed. */
  public Path folder() throws IOException {
    return lock().draft().resolveSibling("");
  }

  @Override
  public Keys<byte[]> storedKeys() throws IOException {
    return Keys.encoded(FilterFiles.readHeader(path).keysId());
  }

  @Override
  public <K> NativeFilter<K> read(Keys<K> keys, Access access) throws IOException {
    FilterHeader header = FilterFiles.readHeader(path);
    if (header.kind() == FilterKind.PACKED) {
      throw new FilterFormatException(path + ": it is packed; unpack it first");
    }
    boolean maps =
        header.payloadBytes() > mapAbove
            ? FilterVariant.of(header.kind()).can(Ability.MAP)
            : access == Access.SCAN && header.kind() == FilterKind.BLOOM;
    if (maps) {
      Verification check =
          access == Access.UNVERIFIED ? Verification.HEADER_ONLY : Verification.WHOLE_FILE;
      return hold(Filters.map(path, keys, check));
    }
    return load(keys, header);
  }

  @Override
  public <K> Update<K> update(Keys<K> keys, @Nullable FilterPlan ifAbsent) throws IOException {
    claimForUpdate();
    if (ifAbsent != null && !exists()) {
      return ifAbsent.bloomPlan().isPresent() && ifAbsent.bytes() > mapAbove
          ? inPlace(MappedBloomFilter.create(path, keys, ifAbsent.bloomPlan().get(), Map.of()))
          : FilterHome.super.draft(keys, ifAbsent);
    }
    FilterHeader header = FilterFiles.readHeader(path);
    if (header.kind() == FilterKind.BLOOM && header.payloadBytes() > mapAbove) {
      return inPlace(MappedBloomFilter.open(path, keys));
    } else if (load(keys, header) instanceof MutableFilter<K> filter) {
      return new Update<>(filter, false, () -> replace(filter));
    }
    throw new IOException(path + ": a " + header.kind() + " filter cannot take more keys");
  }

  @Override
  public <K> Update<K> draft(Keys<K> keys, FilterPlan plan) throws IOException {
    // Filling a mapping dirties each page again and again, so the heap is used while it suffices.
    if (plan.bloomPlan().isEmpty() || plan.bytes() <= Runtime.getRuntime().maxMemory() / 2) {
      return FilterHome.super.draft(keys, plan);
    }
    MappedBloomFilter<K> draft =
        hold(MappedBloomFilter.create(lock().draft(), keys, plan.bloomPlan().get(), Map.of()));
    return new Update<>(
        draft,
        false,
        () -> {
          draft.close();
          lock().publish();
          storeWaitingExceptions(draft);
        });
  }

  @Override
  public void replace(StorableFilter filter) throws IOException {
    if (knownTail != null && exists() && !knownTail.equals(tail())) {
      throw replacedWithoutLock();
    }
    lock().save(filter);
    knownTail = tail();
  }

  @Override
  public void addExceptions(NativeFilter<?> changed, List<String> lines) {
    if (changed instanceof MappedBloomFilter) {
      waitingExceptions = lines;
    } else {
      FilterHome.super.addExceptions(changed, lines);
    }
  }

  /** A mapping's header has no room for more exceptions, so its file is written anew. */
  private void storeWaitingExceptions(MappedBloomFilter<?> committed) throws IOException {
    Map<String, String> notes = committed.metadata().asMap();
    Metadata more = Metadata.of(notes).addExceptions(waitingExceptions);
    if (!more.asMap().equals(notes)) {
      committed.close();
      claimForUpdate();
      replace(BloomCodecs.withMetadata((BloomView<?>) read(storedKeys(), Access.SCAN), more));
    }
  }

  @Override
  public boolean mayHoldKeys() throws IOException {
    return exists() && Files.size(path) > 0 && FilterHome.super.mayHoldKeys();
  }

  private <K> NativeFilter<K> load(Keys<K> keys, FilterHeader header) throws IOException {
    if (header.payloadBytes() > Runtime.getRuntime().maxMemory()) {
      throw new OutOfMemoryError(path + " is larger than the heap");
    }
    return Filters.load(path, keys);
  }

  private <K> Update<K> inPlace(MappedBloomFilter<K> mapped) throws IOException {
    hold(mapped);
    Object mappedFile = fileKey();
    return new Update<>(
        mapped,
        true,
        () -> {
          if (!exists() || !Objects.equals(mappedFile, fileKey())) {
            throw replacedWithoutLock();
          }
          mapped.sync();
          storeWaitingExceptions(mapped);
        });
  }

  private IOException replacedWithoutLock() {
    return new IOException(
        path
            + " was replaced by a program that does not take its lock, so nothing was saved; use 'bloomery copy --force' for that");
  }

  /** Returns the file's last bytes, which in ours include the checksum of the others. */
  private ByteBuffer tail() throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      in.skipNBytes(Math.max(0, Files.size(path) - TAIL_BYTES));
      return ByteBuffer.wrap(in.readAllBytes());
    }
  }

  private @Nullable Object fileKey() throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
  }

  private FilterLock lock() throws IOException {
    if (lock == null) {
      lock = hold(FilterLock.acquire(path, patience));
    }
    return lock;
  }

  private <T extends Closeable> T hold(T resource) {
    held.push(resource);
    return resource;
  }

  /** Closes the newest resource first, and the others even if that fails. */
  @Override
  public void close() throws IOException {
    if (!held.isEmpty()) {
      try (Closeable others = this) {
        held.pop().close();
      }
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
