package dev.bloomery.spark.internal.build;

import dev.bloomery.Keys;
import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.spark.internal.keys.KeyReader;
import dev.bloomery.spark.internal.keys.RefusedKeyException;
import dev.bloomery.spark.internal.keys.RowKeys;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/** The hashes of one task's rows, a batch at a time. */
final class HashReader {
  private static final int BATCH = 1024;

  /** The current batch is the first {@link #count} of these. */
  long[] batch = new long[BATCH];

  int count;

  private final Iterator<InternalRow> rows;
  private final Keys<byte[]> keys;
  private final KeyReader reader;
  private final @Nullable BlocklistRule blocklist;
  private final @Nullable LongAccumulator skipped;

  /** Fails on a value that is no key, unless there is somewhere to count it as skipped. */
  HashReader(Iterator<InternalRow> rows, RowKeys rowKeys, @Nullable LongAccumulator skipped) {
    this.rows = rows;
    this.keys = rowKeys.keys();
    this.reader = new KeyReader(rowKeys);
    this.blocklist = rowKeys.blocklist().orElse(null);
    this.skipped = skipped;
  }

  /** Moves on to the next batch, or returns false after the last. */
  boolean advance() {
    count = 0;
    if (reader.readsLongs()) {
      takeLongs();
    } else {
      while (count < BATCH && rows.hasNext()) {
        take(rows.next());
      }
    }
    return count > 0;
  }

  private void takeLongs() {
    while (count < BATCH && rows.hasNext()) {
      InternalRow row = rows.next();
      if (!row.isNullAt(0)) {
        batch[count++] = reader.integerAt(row, 0);
      }
    }
    keys.hashLongs(batch, count);
  }

  private void take(InternalRow row) {
    try {
      if (!reader.read(row)) {
        return;
      } else if (blocklist == null) {
        batch[count++] = reader.hash();
        return;
      }
      for (byte[] entry : reader.entries(blocklist)) {
        if (count == batch.length) {
          batch = Arrays.copyOf(batch, 2 * count);
        }
        batch[count++] = keys.hash(entry);
      }
    } catch (RefusedKeyException refusal) {
      if (skipped == null) {
        throw new IllegalArgumentException(
            refusal.getMessage() + "; skipInvalid() leaves such values out", refusal);
      }
      skipped.add(1);
    }
  }
}
