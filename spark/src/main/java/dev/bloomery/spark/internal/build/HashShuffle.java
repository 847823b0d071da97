package dev.bloomery.spark.internal.build;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.function.ObjIntConsumer;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.unsafe.Platform;
import scala.Tuple2;

/**
 * Partitions hashes into buckets, and brings each bucket to one task.
 *
 * <p>Spark's cost is by the record, so hashes travel in <em>runs</em> of up to a few thousand. A
 * run is the bare bytes of an {@link UnsafeRow}, whose serializer copies them and keeps nothing.
 */
final class HashShuffle {
  /** Picks a hash's bucket. */
  interface Router extends Serializable {
    int bucketOf(long hash);
  }

  /** Makes something of a bucket. */
  interface Task<T> extends Serializable {
    List<T> run(int number, Bucket bucket) throws Exception;
  }

  /** The hashes of one bucket, which can be read once. */
  interface Bucket {
    /** Gives them in runs: an array, which is reused, and how much of it is filled. */
    void forEach(ObjIntConsumer<long[]> action);
  }

  /** A task holds 8 MiB of hashes in all, unless the runs would then be too short. */
  private static final int HELD_HASHES = 1 << 20;

  private static final int SHORTEST_RUN = 64;
  static final int LONGEST_RUN = 2048;

  private final JavaRDD<UnsafeRow> runs;

  HashShuffle(BuildInput input, int buckets, Router router) {
    JavaPairRDD<Integer, UnsafeRow> dealt =
        JavaPairRDD.fromJavaRDD(input.pass(hashes -> new RunBuffer(hashes, buckets, router)));
    ShuffledRDD<Integer, UnsafeRow, UnsafeRow> shuffled =
        new ShuffledRDD<>(
            dealt.rdd(),
            new HashPartitioner(buckets),
            dealt.kClassTag(),
            dealt.vClassTag(),
            dealt.vClassTag());
    runs = shuffled.setSerializer(new UnsafeRowSerializer(0, null)).toJavaRDD().map(Tuple2::_2);
  }

  /** Runs a task on each bucket. A second call reads the same shuffle files. */
  <T> JavaRDD<T> each(Task<T> task) {
    return runs.mapPartitionsWithIndex(
        (number, own) -> task.run(number, action -> unpack(own, action)).iterator(), false);
  }

  private static void unpack(Iterator<UnsafeRow> runs, ObjIntConsumer<long[]> action) {
    long[] hashes = new long[LONGEST_RUN];
    while (runs.hasNext()) {
      UnsafeRow run = runs.next();
      if (run.getSizeInBytes() > LONGEST_RUN * Long.BYTES) {
        throw new IllegalStateException("a shuffle file is damaged");
      }
      run.writeToMemory(hashes, Platform.LONG_ARRAY_OFFSET);
      action.accept(hashes, run.getSizeInBytes() / Long.BYTES);
    }
  }

  /** Gives each run as soon as it is full, and the rest at the end. */
  private static final class RunBuffer implements Iterator<Tuple2<Integer, UnsafeRow>> {
    private final HashReader hashes;
    private final Router router;
    private final long[][] buckets;
    private final int[] counts;
    private final int runLength;
    private final Queue<Tuple2<Integer, UnsafeRow>> ready = new ArrayDeque<>();
    private boolean finished;

    /** Hashes seen lately, by their low bits, so that a very common key swamps no task. */
    private final long[] recent = new long[1024];

    RunBuffer(HashReader hashes, int buckets, Router router) {
      this.hashes = hashes;
      this.router = router;
      this.runLength = Math.max(SHORTEST_RUN, Math.min(LONGEST_RUN, HELD_HASHES / buckets));
      this.buckets = new long[buckets][runLength];
      this.counts = new int[buckets];
      // No slot may start with a hash that belongs in it.
      recent[0] = 1;
    }

    @Override
    public boolean hasNext() {
      while (ready.isEmpty() && !finished) {
        if (hashes.advance()) {
          deal(hashes.batch, hashes.count);
        } else {
          finish();
        }
      }
      return !ready.isEmpty();
    }

    @Override
    public Tuple2<Integer, UnsafeRow> next() {
      boolean unused = hasNext();
      return ready.remove();
    }

    private void deal(long[] batch, int count) {
      for (int i = 0; i < count; i++) {
        long hash = batch[i];
        int slot = (int) hash & (recent.length - 1);
        if (recent[slot] != hash) {
          recent[slot] = hash;
          int bucket = router.bucketOf(hash);
          buckets[bucket][counts[bucket]++] = hash;
          if (counts[bucket] == runLength) {
            send(bucket);
            buckets[bucket] = new long[runLength];
            counts[bucket] = 0;
          }
        }
      }
    }

    private void finish() {
      finished = true;
      for (int bucket = 0; bucket < buckets.length; bucket++) {
        if (counts[bucket] > 0) {
          send(bucket);
        }
      }
    }

    private void send(int bucket) {
      UnsafeRow run = new UnsafeRow(0);
      run.pointTo(buckets[bucket], Platform.LONG_ARRAY_OFFSET, counts[bucket] * Long.BYTES);
      ready.add(new Tuple2<>(bucket, run));
    }
  }
}
