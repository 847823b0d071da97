package dev.bloomery.spark.internal.lookup;

import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;

/**
 * The rows that get a wanted answer, in their order. It copies a batch of rows aside and asks about
 * all their keys at once, so that the cache misses overlap.
 */
final class BatchedLookup implements Iterator<InternalRow> {
  private static final int MOST_ROWS = 256;

  /** A batch ends once it has this much, so that long strings take little memory. */
  private static final int ENOUGH_BYTES = 1 << 16;

  private final Iterator<InternalRow> rows;
  private final UnsafeProjection toUnsafe;
  private final int column;
  private final TaskLookup lookup;
  private final boolean wanted;
  private final UnsafeRow result;

  private byte[] copies = new byte[ENOUGH_BYTES];
  private final int[] starts = new int[MOST_ROWS + 1];
  private final long[] hashes = new long[MOST_ROWS];
  private final boolean[] answers = new boolean[MOST_ROWS];
  private int count;
  private int at;

  BatchedLookup(
      Iterator<InternalRow> rows,
      StructType schema,
      int column,
      TaskLookup lookup,
      boolean wanted) {
    this.rows = rows;
    this.toUnsafe = UnsafeProjection.create(schema);
    this.column = column;
    this.lookup = lookup;
    this.wanted = wanted;
    this.result = new UnsafeRow(schema.length());
  }

  @Override
  public boolean hasNext() {
    while (true) {
      for (; at < count; at++) {
        if (answers[at] == wanted) {
          return true;
        }
      }
      if (!rows.hasNext()) {
        return false;
      }
      askNextBatch();
    }
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    result.pointTo(copies, Platform.BYTE_ARRAY_OFFSET + starts[at], starts[at + 1] - starts[at]);
    at++;
    return result;
  }

  /** A key that its hash does not decide is answered at once, and ends the batch. */
  private void askNextBatch() {
    at = 0;
    count = 0;
    AnyFilter filter = lookup.hashed();
    int hashed = 0;
    while (hashed == count && count < MOST_ROWS && starts[count] < ENOUGH_BYTES && rows.hasNext()) {
      InternalRow next = rows.next();
      UnsafeRow row = next instanceof UnsafeRow unsafe ? unsafe : toUnsafe.apply(next);
      if (row.isNullAt(column)) {
        continue;
      }
      if (lookup.takeValid(row, column) && filter != null) {
        hashes[hashed++] = lookup.hash();
      } else {
        answers[count] = lookup.contains();
      }
      copy(row);
    }
    if (filter != null) {
      filter.testEach(hashes, hashed, answers);
    }
  }

  private void copy(UnsafeRow row) {
    int start = starts[count];
    int end = start + row.getSizeInBytes();
    if (end > copies.length) {
      copies = Arrays.copyOf(copies, end + ENOUGH_BYTES);
    }
    row.writeToMemory(copies, Platform.BYTE_ARRAY_OFFSET + start);
    starts[++count] = end;
  }
}
