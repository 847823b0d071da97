package dev.bloomery.spark.internal.build;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import dev.bloomery.Keys;
import dev.bloomery.spark.internal.keys.RowKeys;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/** The keys that a filter is built from, as the driver sees them. Each pass reads them anew. */
public final class BuildInput {
  /** A sketch of 64 KiB, whose standard error is 0.3%. */
  private static final int SKETCH_PRECISION = 16;

  /** Ten standard errors, and a few keys more for sets so small that one collision counts. */
  private static final double MARGIN = 1.03;

  private static final int SPARE_KEYS = 8;

  private final JavaRDD<InternalRow> rows;
  private final RowKeys keys;
  private final @Nullable LongAccumulator skipped;

  /** Takes a frame of just the key's columns. */
  public BuildInput(Dataset<?> columns, RowKeys keys, boolean skipInvalid) {
    this.rows = columns.queryExecution().toRdd().toJavaRDD();
    this.keys = keys;
    this.skipped = skipInvalid ? rows.context().longAccumulator("invalid keys") : null;
  }

  /** Returns a capacity that the distinct keys are all but certain to fit, in one pass. */
  public long estimateCapacity() {
    return (long) (estimateKeys() * MARGIN) + SPARE_KEYS;
  }

  /** Returns how many values the last pass left out as invalid. A retry can count some twice. */
  public long skipped() {
    return skipped == null ? 0 : skipped.sum();
  }

  double estimateKeys() {
    byte[] sketch =
        merge(
            hashes -> {
              UltraLogLog own = UltraLogLog.create(SKETCH_PRECISION);
              while (hashes.advance()) {
                for (int i = 0; i < hashes.count; i++) {
                  own.add(hashes.batch[i]);
                }
              }
              return List.of(own.getState()).iterator();
            },
            (one, other) -> UltraLogLog.wrap(one).add(UltraLogLog.wrap(other)).getState());
    return sketch.length == 0 ? 0 : UltraLogLog.wrap(sketch).getDistinctCountEstimate();
  }

  /** Returns the keys that hash the rows. */
  public Keys<byte[]> keys() {
    return keys.keys();
  }

  int tasks() {
    return rows.getNumPartitions();
  }

  int cores() {
    return rows.context().defaultParallelism();
  }

  /** Starts a pass, in which each task makes something of its hashes. */
  <T> JavaRDD<T> pass(FlatMapFunction<HashReader, T> task) {
    RowKeys sent = keys;
    LongAccumulator counter = skipped;
    if (counter != null) {
      counter.reset();
    }
    return rows.mapPartitions(
        (Iterator<InternalRow> some) -> task.call(new HashReader(some, sent, counter)));
  }

  /** Joins the tasks' results in a tree. It is empty if the input has no partitions. */
  byte[] merge(FlatMapFunction<HashReader, byte[]> task, Function2<byte[], byte[], byte[]> join) {
    Function2<byte[], byte[], byte[]> either =
        (one, other) -> one.length == 0 ? other : other.length == 0 ? one : join.call(one, other);
    return pass(task).treeAggregate(new byte[0], either, either);
  }
}
