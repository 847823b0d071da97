package dev.bloomery.spark.internal.build;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.bloomery.internal.storage.WordSource;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;
import scala.Tuple3;

/**
 * A filter's words, in pieces on the executors' disks, as the driver reads them: a few at a time.
 *
 * <p>Tasks only return pieces and write to no target, so one that runs twice changes nothing, and
 * Spark makes a lost piece again. A piece is a pair of arrays, which any serializer takes: a few
 * numbers that sum it up, and its words.
 */
final class Pieces implements WordSource, AutoCloseable {
  /** The most that the driver fetches at once, unless one partition has more. */
  static final int FETCH_BYTES = 32 << 20;

  private final JavaRDD<Tuple2<long[], byte[]>> pieces;
  private final List<long[]> summaries = new ArrayList<>();

  /** The first piece of each partition, and then the number of pieces. */
  private final int[] firstPieces;

  /** The first word of each partition, and then the number of words. */
  private final long[] firstWords;

  private List<LongBuffer> held = List.of();
  private long heldFrom;
  private long heldTo;

  /** Makes all the pieces, in one job. */
  Pieces(JavaRDD<Tuple2<long[], byte[]>> pieces) {
    this.pieces = pieces.persist(StorageLevel.DISK_ONLY());
    firstPieces = new int[pieces.getNumPartitions() + 1];
    firstWords = new long[firstPieces.length];
    try {
      for (Tuple3<Integer, Integer, long[]> piece :
          pieces.mapPartitionsWithIndex(Pieces::describe, false).collect()) {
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

  List<long[]> summaries() {
    return summaries;
  }

  long words() {
    return firstWords[firstWords.length - 1];
  }

  @Override
  public void copyTo(long from, LongBuffer target) {
    Objects.checkFromIndexSize(from, target.remaining(), words());
    while (target.hasRemaining()) {
      if (from < heldFrom || from >= heldTo) {
        fetch(from);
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

  private void fetch(long word) {
    int first = 0;
    while (firstWords[first + 1] <= word) {
      first++;
    }
    int end = first + 1;
    while (end + 1 < firstWords.length
        && firstWords[end + 1] - firstWords[first] <= FETCH_BYTES / Long.BYTES) {
      end++;
    }
    held = new ArrayList<>();
    heldTo = heldFrom;
    List<long[]> found = new ArrayList<>();
    for (List<Tuple2<long[], byte[]>> partition :
        pieces.collectPartitions(IntStream.range(first, end).toArray())) {
      for (Tuple2<long[], byte[]> piece : partition) {
        found.add(piece._1());
        held.add(toWords(piece._2()));
      }
    }
    List<long[]> expected = summaries.subList(firstPieces[first], firstPieces[end]);
    if (!Arrays.deepEquals(found.toArray(), expected.toArray())) {
      throw new IllegalStateException(
          "the input gave other keys when a lost task was run again; checkpoint it first");
    }
    heldFrom = firstWords[first];
    heldTo = firstWords[end];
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
    pieces.unpersist(false);
  }
}
