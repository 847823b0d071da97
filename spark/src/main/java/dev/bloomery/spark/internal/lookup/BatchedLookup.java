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
  private static final int MOST_ROWS = 4096;

  /** A batch ends once it has this much, so that long strings take little memory. */
  private static final int ENOUGH_WORDS = 1 << 13;

  private final Iterator<InternalRow> rows;
  private final UnsafeProjection toUnsafe;
  private final int column;
  private final TaskLookup lookup;
  private final boolean wanted;
  private final UnsafeRow result;

  private long[] copies = new long[ENOUGH_WORDS];
  private final int[] starts = new int[MOST_ROWS + 1];
  private final long[] hashes = new long[MOST_ROWS];
  private final boolean[] answers = new boolean[MOST_ROWS];
  private final int[] places = new int[MOST_ROWS];
  private int kept;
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
    while (at == kept && rows.hasNext()) {
      keepWanted(askNextBatch());
    }
    return at < kept;
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int row = places[at++];
    result.pointTo(
        copies,
        Platform.LONG_ARRAY_OFFSET + (long) starts[row] * Long.BYTES,
        (starts[row + 1] - starts[row]) * Long.BYTES);
    return result;
  }

  /**
   * Answers for some rows, and returns how many. A key that its hash does not decide is answered at
   * once, and ends the batch.
   */
  private int askNextBatch() {
    AnyFilter filter = lookup.hashed();
    boolean longs = filter != null && lookup.readsLongs();
    int count = 0;
    int hashed = 0;
    while (hashed == count && count < MOST_ROWS && starts[count] < ENOUGH_WORDS && rows.hasNext()) {
      InternalRow next = rows.next();
      UnsafeRow row = next instanceof UnsafeRow unsafe ? unsafe : toUnsafe.apply(next);
      if (row.isNullAt(column)) {
        continue;
      }
      if (longs) {
        hashes[hashed++] = lookup.hashOfLong(row, column);
      } else if (lookup.takeValid(row, column) && filter != null) {
        hashes[hashed++] = lookup.hash();
      } else {
        answers[count] = lookup.contains();
      }
      copy(row, count++);
    }
    if (filter != null) {
      filter.testEach(hashes, hashed, answers);
    }
    return count;
  }

  /** A row is a few whole words, which a loop copies faster than a call would. */
  private void copy(UnsafeRow row, int place) {
    int start = starts[place];
    int words = row.getSizeInBytes() / Long.BYTES;
    if (start + words > copies.length) {
      copies = Arrays.copyOf(copies, start + words + ENOUGH_WORDS);
    }
    Object base = row.getBaseObject();
    long offset = row.getBaseOffset();
    // Counting in a long keeps the JIT from unrolling, which costs more than a short row takes.
    for (long word = 0; word != words; word++) {
      copies[start + (int) word] = Platform.getLong(base, offset + word * Long.BYTES);
    }
    starts[place + 1] = start + words;
  }

  /** Lists the rows that got the wanted answer, with no branch that could be mispredicted. */
  private void keepWanted(int count) {
    int next = 0;
    for (int row = 0; row < count; row++) {
      places[next] = row;
      next += answers[row] ^ wanted ? 0 : 1;
    }
    at = 0;
    kept = next;
  }
}
