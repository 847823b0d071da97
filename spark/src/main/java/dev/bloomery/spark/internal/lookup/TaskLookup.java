package dev.bloomery.spark.internal.lookup;

import dev.bloomery.NativeFilter;
import dev.bloomery.bloom.LongBloomFilter;
import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.screening.ListExceptions;
import dev.bloomery.spark.internal.keys.KeyReader;
import dev.bloomery.spark.internal.keys.RefusedKeyException;
import dev.bloomery.spark.internal.keys.RowKeys;
import dev.bloomery.spark.internal.store.FilterSet;
import dev.bloomery.spark.internal.store.OpenFilters;
import dev.bloomery.spark.internal.store.OpenFilters.OpenFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One task's means to answer a {@link LookupFunction}, which generated code calls for each row:
 * first a {@code take}, which returns false for a null key, and then the question's method. A value
 * that is no key is in no filter.
 */
public final class TaskLookup {
  /** A filter as a blocklist. Its exceptions lift no other list's rules. */
  private record Listed(AnyFilter entries, ListExceptions exceptions) {}

  private final FilterSet planned;
  private final KeyReader reader;
  private final @Nullable BlocklistRule blocklist;

  private @Nullable AnyFilter filter;
  private @Nullable LongBloomFilter longs;
  private @Nullable SegmentReader segments;
  private Listed[] lists = {};
  private boolean valid;

  /** Opens nothing yet, except in a stream, whose filters may have another seed by now. */
  public TaskLookup(FilterSource source, RowKeys rowKeys) {
    this.planned = source.planned;
    this.blocklist = rowKeys.blocklist().orElse(null);
    try {
      Optional<List<OpenFilter>> latest = source.openLatest();
      reader =
          new KeyReader(
              latest
                  .map(all -> rowKeys.withSeed(all.get(0).filter().keys().seed()))
                  .orElse(rowKeys));
      latest.ifPresent(this::use);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure.getMessage(), failure);
    }
  }

  /** Takes an integer of any width. */
  public boolean take(long value) {
    try {
      reader.read(value);
      valid = true;
    } catch (RefusedKeyException refusal) {
      valid = false;
    }
    return true;
  }

  /** Takes a string. */
  public boolean take(UTF8String value) {
    try {
      reader.read(value);
      valid = true;
    } catch (RefusedKeyException refusal) {
      valid = false;
    }
    return true;
  }

  /** Takes a binary value. */
  public boolean take(byte[] value) {
    try {
      reader.read(value);
      valid = true;
    } catch (RefusedKeyException refusal) {
      valid = false;
    }
    return true;
  }

  /** Takes a struct of the key's columns. */
  public boolean take(InternalRow value) {
    try {
      valid = reader.read(value);
      return valid;
    } catch (RefusedKeyException refusal) {
      valid = false;
      return true;
    }
  }

  /** Answers {@link LookupFunction#CONTAINS} in one step, if a key is one integer. */
  public boolean containsLong(long value) {
    return longs != null ? longs.mightContain(value) : take(value) && contains();
  }

  /** Answers {@link LookupFunction#CONTAINS}. */
  public boolean contains() {
    AnyFilter test = filter == null ? open() : filter;
    return valid && (blocklist == null ? reader.passes(test) : isListed(blocklist));
  }

  private boolean isListed(BlocklistRule rule) {
    for (Listed list : lists) {
      if (reader.anyProbe(rule, list.exceptions(), list.entries())) {
        return true;
      }
    }
    return false;
  }

  /** Answers {@link LookupFunction#SEGMENT_CONTAINS}. */
  public boolean segmentContains() {
    return valid && segments().contains(reader.hash());
  }

  /** Answers {@link LookupFunction#SEGMENT}. */
  public int segment() {
    return valid ? segments().segmentOf(reader.hash()) : 0;
  }

  /** Answers {@link LookupFunction#KEY}, with null for a value that is no key. */
  public byte @Nullable [] key() {
    return valid ? reader.toArray() : null;
  }

  /** Takes a column of a row that is not null, and returns whether it is a key. */
  boolean takeValid(InternalRow row, int column) {
    try {
      reader.read(row, column);
      valid = true;
    } catch (RefusedKeyException refusal) {
      valid = false;
    }
    return valid;
  }

  /** Returns whether a key is one integer, which {@link #hashOfLong} hashes in one step. */
  boolean readsLongs() {
    return reader.readsLongs();
  }

  long hashOfLong(InternalRow row, int column) {
    return reader.hashOfLong(row, column);
  }

  long hash() {
    return reader.hash();
  }

  /** Returns the filters, if they can be asked by {@link #hash} alone. */
  @Nullable AnyFilter hashed() {
    AnyFilter opened = filter == null ? open() : filter;
    return blocklist == null && opened.isHashed() ? opened : null;
  }

  private SegmentReader segments() {
    if (segments == null) {
      segments = new SegmentReader(planned.first());
    }
    return segments;
  }

  /** Waits for the first key, so that a task with no rows opens nothing. */
  private AnyFilter open() {
    try {
      return use(OpenFilters.get(planned));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure.getMessage(), failure);
    }
  }

  private AnyFilter use(List<OpenFilter> opened) {
    List<NativeFilter<byte[]>> all = opened.stream().map(OpenFilter::filter).toList();
    lists =
        opened.stream()
            .map(one -> new Listed(new AnyFilter(List.of(one.filter())), one.exceptions()))
            .toArray(Listed[]::new);
    longs = all.size() == 1 && (Object) all.get(0) instanceof LongBloomFilter only ? only : null;
    filter = new AnyFilter(all);
    return filter;
  }
}
