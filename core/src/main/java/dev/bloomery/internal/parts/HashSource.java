package dev.bloomery.internal.parts;

import java.io.IOException;

/** The hashes of a set, which can be read again and again, a range at a time. */
public interface HashSource {
  /** Takes hashes. */
  interface Sink {
    /** Takes a stretch of an array, which it neither keeps nor changes. */
    void accept(long[] hashes, int from, int to);
  }

  /** Gives at least the hashes in a range, in any order and with any repeats. */
  void scan(HashRange range, Sink sink) throws IOException;
}
