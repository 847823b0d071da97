package dev.bloomery.fuse;

import java.util.Arrays;
import java.util.Deque;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * A list of longs in chunks, so that it grows without copying and needs no one large array. Lists
 * pass on the chunks that they are done with, since each new one costs the collector a copy.
 */
final class ChunkedLongs {
  // 16 KiB: small enough for a thousand half-empty ones, large enough for a negligible header.
  private static final int CHUNK_SHIFT = 11;
  private static final int CHUNK = 1 << CHUNK_SHIFT;

  private final Deque<long[]> spare;
  private long[][] chunks = new long[1][];
  private long[] last = new long[0];
  private int usedOfLast;
  private int size;

  ChunkedLongs(Deque<long[]> spare) {
    this.spare = spare;
  }

  int size() {
    return size;
  }

  long get(int index) {
    return chunks[index >>> CHUNK_SHIFT][index & (CHUNK - 1)];
  }

  boolean contains(long value) {
    return IntStream.range(0, size).anyMatch(i -> get(i) == value);
  }

  void add(long value) {
    if (usedOfLast == last.length) {
      makeRoom();
    }
    last[usedOfLast++] = value;
    size++;
  }

  void set(int index, long value) {
    chunks[index >>> CHUNK_SHIFT][index & (CHUNK - 1)] = value;
  }

  /** Keeps the first so many. Nothing is added after this. */
  void truncate(int kept) {
    for (int chunk = (kept + CHUNK - 1) >>> CHUNK_SHIFT;
        chunk <= (size - 1) >> CHUNK_SHIFT;
        chunk++) {
      passOn(chunks[chunk]);
    }
    chunks = Arrays.copyOf(chunks, (kept + CHUNK - 1) >>> CHUNK_SHIFT);
    size = kept;
  }

  void forEach(LongConsumer consumer) {
    for (int i = 0; i < size; i++) {
      consumer.accept(get(i));
    }
  }

  /** Like {@link #forEach}, but passes on each chunk as soon as it is read, and ends up empty. */
  void drain(LongConsumer consumer) {
    for (int chunk = 0; size > 0; chunk++) {
      int used = Math.min(size, CHUNK);
      Arrays.stream(chunks[chunk], 0, used).forEach(consumer);
      passOn(chunks[chunk]);
      size -= used;
    }
    chunks = new long[0][];
  }

  private void passOn(long[] chunk) {
    if (chunk.length == CHUNK) {
      spare.push(chunk);
    }
  }

  private void makeRoom() {
    int chunk = size >>> CHUNK_SHIFT;
    if (size < CHUNK) {
      last = Arrays.copyOf(last, Math.max(8, 2 * size));
    } else {
      last = spare.isEmpty() ? new long[CHUNK] : spare.pop();
      usedOfLast = 0;
    }
    if (chunk == chunks.length) {
      chunks = Arrays.copyOf(chunks, 2 * chunk);
    }
    chunks[chunk] = last;
  }
}
