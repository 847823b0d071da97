package dev.bloomery.internal.parts;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Takes hashes in any order, and gives them back by range. They go on a shelf in <em>runs</em>,
 * each dealt into piles by its hashes' high bits, so that a range is one stretch of every run.
 */
final class Piles implements HashSource {
  /** The depth of a pile's range. Up to four billion hashes, a part is whole piles. */
  static final int DEPTH = 12;

  private static final int SHIFT = Long.SIZE - DEPTH;

  @SuppressWarnings("ArrayRecordComponent") // Runs are never compared.
  private record Run(Shelf.Item hashes, int[] starts) {}

  private final Shelf shelf;
  private final int runLength;
  private final List<Run> runs = new ArrayList<>();
  private long[] waiting = new long[0];
  private long[] dealt = new long[0];
  private int count;
  private long total;

  Piles(Shelf shelf, int runLength) {
    this.shelf = shelf;
    this.runLength = runLength;
  }

  void add(long hash) throws IOException {
    if (count == waiting.length) {
      makeRoom();
    }
    waiting[count++] = hash;
  }

  void addAll(long[] hashes, int from, int to) throws IOException {
    for (int at = from, length; at < to; at += length) {
      if (count == waiting.length) {
        makeRoom();
      }
      length = Math.min(to - at, waiting.length - count);
      System.arraycopy(hashes, at, waiting, count, length);
      count += length;
    }
  }

  /** Ends the adding, and returns the number of hashes with their repeats. */
  long finish() throws IOException {
    shelve();
    waiting = new long[0];
    dealt = waiting;
    return total;
  }

  @Override
  public void scan(HashRange range, Sink sink) throws IOException {
    for (Run run : runs) {
      run.hashes.read(run.starts[pile(range.first())], run.starts[pile(range.last()) + 1], sink);
    }
  }

  private void makeRoom() throws IOException {
    if (count < runLength) {
      waiting = Arrays.copyOf(waiting, Math.min(runLength, 2 * count + 64));
    } else {
      shelve();
    }
  }

  private void shelve() throws IOException {
    if (dealt.length < count) {
      dealt = new long[count];
    }
    int[] starts = new int[(1 << DEPTH) + 1];
    for (int i = 0; i < count; i++) {
      starts[pile(waiting[i])]++;
    }
    for (int pile = 1; pile < starts.length; pile++) {
      starts[pile] += starts[pile - 1];
    }
    for (int i = 0; i < count; i++) {
      dealt[--starts[pile(waiting[i])]] = waiting[i];
    }
    runs.add(new Run(shelf.put(dealt, count), starts));
    total += count;
    count = 0;
  }

  private static int pile(long hash) {
    return (int) (hash >>> SHIFT);
  }
}
