package dev.bloomery;

import java.util.Collection;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Turns a batch of keys into runs of hashes, so that a batch of any size needs little memory. */
final class HashRuns {
  // Long enough to fill a network round trip, short enough to stay in the first-level cache.
  private static final int RUN = 2048;

  interface Operation {
    void apply(long[] hashes, int from, int to, boolean[] answers);
  }

  private HashRuns() {}

  static <K> void answer(
      Keys<K> keys,
      Iterable<? extends K> batch,
      Operation operation,
      boolean @Nullable [] answers) {
    int room = batch instanceof Collection<?> sized ? Math.min(RUN - 1, sized.size()) + 1 : RUN;
    long[] hashes = new long[room];
    boolean[] run = new boolean[room];
    long done = 0;
    for (Iterator<? extends K> rest = batch.iterator(); rest.hasNext(); ) {
      int count = 0;
      while (count < room && rest.hasNext()) {
        hashes[count++] = keys.hash(rest.next());
      }
      try {
        operation.apply(hashes, 0, count, run);
      } catch (FilterFullException full) {
        deliver(run, full.accepted(), answers, done);
        throw full.after(done);
      }
      deliver(run, count, answers, done);
      done += count;
    }
  }

  private static void deliver(boolean[] run, long count, boolean @Nullable [] answers, long at) {
    if (answers != null) {
      System.arraycopy(run, 0, answers, (int) at, (int) count);
    }
  }
}
