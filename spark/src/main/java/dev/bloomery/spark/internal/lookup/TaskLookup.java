package dev.bloomery.spark.internal.lookup;

import dev.bloomery.HashedFilter;
import dev.bloomery.NativeFilter;
import dev.bloomery.bloom.LongBloomFilter;
import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.spark.internal.keys.KeyReader;
import dev.bloomery.spark.internal.keys.RefusedKeyException;
import dev.bloomery.spark.internal.keys.RowKeys;
import dev.bloomery.spark.internal.store.FilterFile;
import dev.bloomery.spark.internal.store.OpenFilters;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One task's means to answer a {@link LookupFunction}, which generated code calls for each row:
 * first a {@code take}, which returns false for a null key, and then the question's method. A value
 * that is no key is in no filter.
 */
public final class TaskLookup {
  private final FilterFile file;
  private final KeyReader reader;
  private final @Nullable BlocklistRule blocklist;

  private BlocklistRule.@Nullable ProbeTest filter;
  private @Nullable HashedFilter<?> hashed;
  private @Nullable LongBloomFilter longs;
  private @Nullable SegmentReader segments;
  private boolean valid;

  /** Opens nothing yet. */
  public TaskLookup(FilterFile file, RowKeys rowKeys) {
    this.file = file;
    this.reader = new KeyReader(rowKeys);
    this.blocklist = rowKeys.blocklist().orElse(null);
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
    BlocklistRule.ProbeTest test = filter == null ? open() : filter;
    return valid && (blocklist == null ? reader.passes(test) : reader.anyProbe(blocklist, test));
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

  long hash() {
    return reader.hash();
  }

  /** Returns the filter, if it can be asked by {@link #hash} alone. */
  @Nullable HashedFilter<?> hashed() {
    if (filter == null) {
      open();
    }
    return blocklist == null ? hashed : null;
  }

  private SegmentReader segments() {
    if (segments == null) {
      segments = new SegmentReader(file);
    }
    return segments;
  }

  /** Waits for the first key, so that a task with no rows opens nothing. */
  private BlocklistRule.ProbeTest open() {
    try {
      NativeFilter<byte[]> opened = OpenFilters.get(file);
      if (opened instanceof HashedFilter<?> byHash) {
        hashed = byHash;
        longs = byHash instanceof LongBloomFilter direct ? direct : null;
        filter = byHash::mightContain;
      } else {
        filter = (bytes, at, size) -> opened.mightContain(Arrays.copyOfRange(bytes, at, at + size));
      }
      return filter;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure.getMessage(), failure);
    }
  }
}
