package dev.bloomery.cli.store;

import dev.bloomery.Ability;
import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.Verification;
import dev.bloomery.bloom.MappedBloomFilter;
import dev.bloomery.cli.output.Console;
import dev.bloomery.compressed.PackedFilter;
import dev.bloomery.file.FilterFiles;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import dev.bloomery.internal.spelling.Parse;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Bloomery file. Small filters are fastest on the heap. A large one is mapped instead, which
 * needs no heap, and for a Bloom filter also spares rewriting all of it for a few keys.
 */
final class NativeFile extends FileLocation {
  private static final long LARGE_BYTES = 128 << 20;

  /** The mapping that was opened, if any. */
  private @Nullable Closeable mapping;

  /** The filter that is changed in this very file. */
  private @Nullable MappedBloomFilter<byte[]> inPlace;

  private @Nullable Object mappedFile;

  /** A new filter that is too large for the heap, and so is mapped from the lock's draft. */
  private @Nullable MappedBloomFilter<byte[]> draft;

  NativeFile(Path path, Console console) {
    super(path, console);
  }

  @Override
  OpenFilter read(Access access) throws IOException {
    FilterHeader header = readHeader();
    if (header.kind() == FilterKind.PACKED) {
      throw new IOException(path + ": it is packed; unpack it first");
    }
    FilterVariant variant = FilterVariant.of(header.kind());
    boolean bloom = variant.can(Ability.PACK);
    boolean maps =
        (access == Access.WRITE ? bloom : variant.can(Ability.MAP))
            && (isLarge(header.payloadBytes()) || (bloom && access == Access.SCAN));
    if (!maps && header.payloadBytes() > Runtime.getRuntime().maxMemory()) {
      throw new IOException(OpenFilter.beyondHeap(path, header.payloadBytes()));
    }
    Keys<byte[]> keys = Keys.encoded(header.keysId());
    NativeFilter<byte[]> filter = maps ? map(access, keys) : Filters.load(path, keys);
    // A Bloom filter's variants can do the same, and telling them apart takes a planner's time.
    FilterType type = new FilterType.Native(bloom ? variant : Filters.planOf(filter).variant());
    return new OpenFilter(filter, type, header.checksumStale());
  }

  private FilterHeader readHeader() throws IOException {
    try {
      return FilterFiles.readHeader(path);
    } catch (FilterFormatException fault) {
      throw Files.isRegularFile(path) && !FilterFiles.isFilterFile(path)
          ? new FilterFormatException(
              fault.getMessage() + "; for another system's filter, give --format", fault)
          : fault;
    }
  }

  private NativeFilter<byte[]> map(Access access, Keys<byte[]> keys) throws IOException {
    if (access == Access.WRITE) {
      return keepInPlace(MappedBloomFilter.open(path, keys));
    }
    MappedFilter<byte[]> mapped =
        Filters.map(
            path,
            keys,
            access == Access.UNVERIFIED ? Verification.HEADER_ONLY : Verification.WHOLE_FILE);
    mapping = mapped;
    return mapped;
  }

  private boolean isLarge(long bytes) {
    Optional<String> limit = console.variable("BLOOMERY_MAP_ABOVE");
    try {
      return bytes > (limit.isPresent() ? Parse.size(limit.get()) : LARGE_BYTES)
          || crowdsHeap(bytes);
    } catch (IllegalArgumentException mistake) {
      throw new IllegalArgumentException("BLOOMERY_MAP_ABOVE: " + mistake.getMessage(), mistake);
    }
  }

  private static boolean crowdsHeap(long bytes) {
    return bytes > Runtime.getRuntime().maxMemory() / 2;
  }

  @Override
  public OpenFilter draft(Keys<byte[]> keys, FilterPlan plan) throws IOException {
    // Filling a mapping dirties each page again and again, so the heap is used while it suffices.
    if (plan.bloomPlan().isEmpty() || !crowdsHeap(plan.bytes())) {
      return super.draft(keys, plan);
    }
    draft = MappedBloomFilter.create(lock().draft(), keys, plan.bloomPlan().get(), Map.of());
    mapping = draft;
    return new OpenFilter(draft, plan);
  }

  @Override
  public OpenFilter start(Keys<byte[]> keys, FilterPlan plan) throws IOException {
    if (plan.bloomPlan().isEmpty() || !isLarge(plan.bytes())) {
      return super.start(keys, plan);
    }
    return new OpenFilter(
        keepInPlace(MappedBloomFilter.create(path, keys, plan.bloomPlan().get(), Map.of())), plan);
  }

  @Override
  public void save(StorableFilter filter) throws IOException {
    if (inPlace == null) {
      super.save(filter);
    } else if (Files.exists(path) && Objects.equals(mappedFile, fileKey())) {
      inPlace.sync();
    } else {
      throw replaced();
    }
  }

  @Override
  public boolean changesInPlace() {
    return inPlace != null;
  }

  @Override
  void write(StorableFilter filter) throws IOException {
    if (draft == null) {
      lock().save(filter);
    } else {
      draft.close();
      lock().publish();
    }
  }

  private MappedBloomFilter<byte[]> keepInPlace(MappedBloomFilter<byte[]> mapped)
      throws IOException {
    mapping = mapped;
    inPlace = mapped;
    mappedFile = fileKey();
    return mapped;
  }

  private @Nullable Object fileKey() throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
  }

  @Override
  public Optional<PackedFilter<byte[]>> packed() throws IOException {
    if (readHeader().kind() != FilterKind.PACKED) {
      return Optional.empty();
    }
    console.overlaps().requireNotPrintedTo(List.of(path.toString()));
    return Optional.of(PackedFilter.map(path, Long.MAX_VALUE));
  }

  @Override
  public void close() throws IOException {
    try (Closeable unlock = super::close) {
      if (mapping != null) {
        mapping.close();
      }
    }
  }
}
