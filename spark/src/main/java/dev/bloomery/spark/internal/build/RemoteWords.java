package dev.bloomery.spark.internal.build;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.bloomery.StorableFilter;
import dev.bloomery.internal.storage.WordSource;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.PartitionPruningRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.storage.StorageLevel;
import scala.Function1;
import scala.Tuple2;
import scala.Tuple3;

/**
 * A filter's words, in pieces on the executors' disks, as the driver reads them: a few at a time.
 *
 * <p>Tasks only return pieces and write to no target, so one that runs twice changes nothing, and
 * Spark makes a lost piece again.
 */
final class RemoteWords implements WordSource, Pieces {
  /** The most that one fetch brings, unless one partition has more. */
  static final int FETCH_BYTES = 32 << 20;

  /** How many fetches run at once. Each can take twice its size of the driver's heap. */
  private static final int FETCHES = 2;

  private final JavaRDD<Tuple2<long[], byte[]>> pieces;
  private final List<long[]> summaries = new ArrayList<>();

  /** The first piece of each partition, and then the number of pieces. */
  private final int[] firstPieces;

  /** The first word of each partition, and then the number of words. */
  private final long[] firstWords;

  private final Deque<Fetch> fetches = new ArrayDeque<>();
  private List<LongBuffer> held = List.of();
  private long heldFrom;
  private long heldTo;

  /** Makes all the pieces, in one job. */
  RemoteWords(JavaRDD<Tuple2<long[], byte[]>> pieces) {
    this.pieces = pieces.persist(StorageLevel.DISK_ONLY());
    firstPieces = new int[pieces.getNumPartitions() + 1];
    firstWords = new long[firstPieces.length];
    try {
      for (Tuple3<Integer, Integer, long[]> piece :
          pieces.mapPartitionsWithIndex(RemoteWords::describe, false).collect()) {
        firstPieces[piece._1() + 1]++;
        firstWords[piece._1() + 1] += piece._2();
        summaries.add(piece._3());
      }
    } catch (Exception failure) {
      close();
      throw failure;
    }
    Arrays.parallelPrefix(firstPieces, Integer::sum);
    Arrays.parallelPrefix(firstWords, Long::sum);
  }

  static byte[] toBytes(LongBuffer words) {
    byte[] bytes = new byte[words.remaining() * Long.BYTES];
    toWords(bytes).put(words);
    return bytes;
  }

  static LongBuffer toWords(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).asLongBuffer();
  }

  @Override
  public List<long[]> summaries() {
    return summaries;
  }

  @Override
  public long words() {
    return firstWords[firstWords.length - 1];
  }

  @Override
  public StorableFilter within(Frame frame) {
    return out -> frame.write(out, payload -> payload.putWords(words(), this));
  }

  @Override
  public void copyTo(long from, LongBuffer target) {
    Objects.checkFromIndexSize(from, target.remaining(), words());
    while (target.hasRemaining()) {
      if (from < heldFrom || from >= heldTo) {
        hold(from);
      }
      long start = heldFrom;
      for (LongBuffer piece : held) {
        int count = (int) Math.min(target.remaining(), start + piece.limit() - from);
        if (count > 0) {
          target.put(piece.slice((int) (from - start), count));
          from += count;
        }
        start += piece.limit();
      }
    }
  }

  /** Holds the pieces from a word's partition on, and has the next ones on their way. */
  private void hold(long word) {
    held = new ArrayList<>();
    heldTo = heldFrom;
    int first = 0;
    while (firstWords[first + 1] <= word) {
      first++;
    }
    if (fetches.isEmpty() || fetches.getFirst().first() != first) {
      cancelFetches();
      fetches.add(fetchFrom(first));
    }
    while (fetches.size() < FETCHES && firstWords[fetches.getLast().end()] < words()) {
      fetches.add(fetchFrom(fetches.getLast().end()));
    }
    Fetch fetch = fetches.removeFirst();
    List<long[]> found = new ArrayList<>();
    for (Tuple2<long[], byte[]> piece : fetch.await()) {
      found.add(piece._1());
      held.add(toWords(piece._2()));
    }
    List<long[]> expected = summaries.subList(firstPieces[first], firstPieces[fetch.end()]);
    if (!Arrays.deepEquals(found.toArray(), expected.toArray())) {
      throw new IllegalStateException(
          "the input gave other keys when a lost task was run again; checkpoint it first");
    }
    heldFrom = firstWords[first];
    heldTo = firstWords[fetch.end()];
  }

  private Fetch fetchFrom(int first) {
    int end = endOfFetch(first);
    Function1<Object, Object> wanted =
        (Function1<Object, Object> & Serializable) at -> (int) at >= first && (int) at < end;
    RDD<Tuple2<long[], byte[]>> some = PartitionPruningRDD.create(pieces.rdd(), wanted);
    return new Fetch(first, end, some.toJavaRDD().collectAsync());
  }

  private int endOfFetch(int first) {
    int end = first + 1;
    while (end + 1 < firstWords.length
        && firstWords[end + 1] - firstWords[first] <= FETCH_BYTES / Long.BYTES) {
      end++;
    }
    return end;
  }

  private void cancelFetches() {
    fetches.forEach(fetch -> fetch.job().cancel(false));
    fetches.clear();
  }

  /** Gives the partition, the number of words and the summary of each piece. */
  private static Iterator<Tuple3<Integer, Integer, long[]>> describe(
      int partition, Iterator<Tuple2<long[], byte[]>> own) {
    List<Tuple3<Integer, Integer, long[]>> described = new ArrayList<>();
    own.forEachRemaining(
        piece ->
            described.add(new Tuple3<>(partition, piece._2().length / Long.BYTES, piece._1())));
    return described.iterator();
  }

  @Override
  public void close() {
    cancelFetches();
    pieces.unpersist(false);
  }

  /** A job that brings the partitions from {@code first} up to {@code end} to the driver. */
  private record Fetch(int first, int end, Future<List<Tuple2<long[], byte[]>>> job) {
    List<Tuple2<long[], byte[]>> await() {
      try {
        return job.get();
      } catch (ExecutionException failure) {
        throw new IllegalStateException(failure.getMessage(), failure);
      } catch (InterruptedException interruption) {
        job.cancel(false);
        Thread.currentThread().interrupt();
        throw new IllegalStateException("interrupted while writing the filter", interruption);
      }
    }
  }
}
