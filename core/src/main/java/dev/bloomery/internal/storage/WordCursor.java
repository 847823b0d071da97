package dev.bloomery.internal.storage;

import java.nio.LongBuffer;
import java.util.Objects;

/** Walks the words of a source in order, fetching them a piece at a time. */
public final class WordCursor {
  /** 1 MiB, a Bloom filter's segment: small for any heap, and large for a network round trip. */
  public static final int PIECE_WORDS = 1 << 17;

  private final WordSource source;
  private final long size;
  private final long[] piece;
  private long fetched;
  private int count;
  private int at;

  /** Starts at the first of so many words. */
  public WordCursor(WordSource source, long size) {
    this.source = source;
    this.size = size;
    this.piece = new long[(int) Math.min(PIECE_WORDS, size)];
  }

  /** Returns the next word. */
  public long next() {
    if (at == count) {
      count = (int) Math.min(piece.length, size - Objects.checkIndex(fetched, size));
      source.copyTo(fetched, LongBuffer.wrap(piece, 0, count));
      fetched += count;
      at = 0;
    }
    return piece[at++];
  }

  /** Fills what remains of a buffer with the next words. */
  public void next(LongBuffer target) {
    while (target.hasRemaining()) {
      target.put(next());
    }
  }
}
