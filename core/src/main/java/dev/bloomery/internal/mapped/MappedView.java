package dev.bloomery.internal.mapped;

import dev.bloomery.CountView;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterStats;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.storage.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lookups in a filter of any kind that is backed by a mapped file.
 *
 * @param <K> the type of the keys
 */
public class MappedView<K> implements MappedFilter<K> {
  final MappedFile file;
  private final String description;
  private volatile @Nullable NativeFilter<K> filter;

  private MappedView(NativeFilter<K> filter, MappedFile file) {
    this.file = file;
    this.filter = filter;
    this.description = "Mapped" + filter;
  }

  /** Takes a {@link HashedFilter} that is backed by a file. The view counts if the filter does. */
  public static <K> MappedView<K> of(NativeFilter<K> filter, MappedFile file) {
    return filter instanceof CountView
        ? new Counting<>(filter, file)
        : new MappedView<>(filter, file);
  }

  /** Returns the filter itself, which must not be changed. */
  public final NativeFilter<K> filter() {
    NativeFilter<K> current = filter;
    if (current == null) {
      throw Words.closed();
    }
    return current;
  }

  /** Reads the file's own bytes. Writing the filter anew would put a good checksum on damage. */
  public final InputStream bytes() {
    return file.streamFrom(0);
  }

  @Override
  public final Keys<K> keys() {
    return filter().keys();
  }

  @Override
  public final Metadata metadata() {
    return filter().metadata();
  }

  @Override
  public final Map<String, ? extends Number> details() {
    return filter().details();
  }

  @Override
  public final boolean mightContainHash(long hash) {
    boolean found = ((HashedFilter<?>) filter()).mightContainHash(hash);
    file.glance();
    return found;
  }

  @Override
  public final void mightContainEachHash(long[] hashes, int from, int to, boolean[] answers) {
    HashedFilter<?> open = (HashedFilter<?>) filter();
    file.watch(() -> open.mightContainEachHash(hashes, from, to, answers));
  }

  @Override
  public final FilterStats stats() {
    FilterStats[] stats = new FilterStats[1];
    file.watch(() -> stats[0] = filter().stats());
    return stats[0];
  }

  @Override
  public final FilterHeader header() {
    return file.header().summary();
  }

  @Override
  public final void save(OutputStream out) throws IOException {
    bytes().transferTo(out);
    file.check();
    out.flush();
  }

  @Override
  public final void close() {
    filter = null;
    file.close();
  }

  @Override
  public final String toString() {
    return description;
  }

  private static final class Counting<K> extends MappedView<K> implements CountView<K> {
    Counting(NativeFilter<K> filter, MappedFile file) {
      super(filter, file);
    }

    @Override
    public long countHash(long hash) {
      long count = ((CountView<?>) filter()).countHash(hash);
      file.glance();
      return count;
    }

    @Override
    public void countEachHash(long[] hashes, int from, int to, long[] counts) {
      CountView<?> open = (CountView<?>) filter();
      file.watch(() -> open.countEachHash(hashes, from, to, counts));
    }
  }
}
