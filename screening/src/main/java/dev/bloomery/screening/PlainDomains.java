package dev.bloomery.screening;

import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.screening.internal.canonical.AsciiHosts;
import java.util.List;
import java.util.function.Predicate;

/**
 * The short way for the commonest lookup: a lower-case domain of under 64 characters that no
 * exception names, in a filter that no longer changes.
 *
 * <p>It notes the top-level domains of up to four letters that the filter was found to lack, and
 * does not probe them again. A note is one int, so racing threads need no lock.
 */
final class PlainDomains {
  private static final int LONGEST = 63;

  /** The room for a name, and for reading a word from its last byte on. */
  private static final int ROOM = LONGEST + 1 + Long.BYTES;

  private static final int RUN = 128;
  private static final int NOTE_BITS = 10;
  private static final long NOT_PLAIN = -1;
  private static final ThreadLocal<byte[]> BUFFERS = ThreadLocal.withInitial(() -> new byte[ROOM]);

  private final HashedFilter<?> filter;
  private final Keys<?> keys;
  private final ListExceptions exceptions;
  private final Predicate<String> general;
  private final int[] absent = new int[1 << NOTE_BITS];

  /** Leaves every other value to a general lookup. */
  PlainDomains(HashedFilter<?> filter, ListExceptions exceptions, Predicate<String> general) {
    this.filter = filter;
    this.keys = filter.keys();
    this.exceptions = exceptions;
    this.general = general;
  }

  /** Probes the widest name first, since most entries have two labels. */
  boolean mightContain(String value) {
    byte[] text = BUFFERS.get();
    int length = copy(value, text, 0);
    long starts = toProbe(text, 0, length);
    if (starts == NOT_PLAIN) {
      return general.test(value);
    }
    while (starts != 0) {
      int start = last(starts);
      if (filter.mightContainHash(keys.hash(text, start, length - start))) {
        return true;
      }
      starts ^= 1L << start;
    }
    return false;
  }

  /**
   * Works in passes over runs of values. A read of bytes that were just copied has to wait for
   * them, and the filter's cache misses overlap only if it is asked for many hashes at once.
   */
  void mightContainEach(List<? extends String> values, boolean[] answers) {
    String[] all = values.toArray(String[]::new);
    int run = Math.min(RUN, all.length);
    byte[] text = new byte[run * ROOM];
    int[] lengths = new int[run];
    long[] hashes = new long[run * (LONGEST + 1) / 2];
    int[] owners = new int[hashes.length];
    boolean[] found = new boolean[hashes.length];
    for (int first = 0; first < all.length; first += run) {
      int size = Math.min(run, all.length - first);
      for (int i = 0; i < size; i++) {
        lengths[i] = copy(all[first + i], text, i * ROOM);
      }
      int count = 0;
      for (int i = 0; i < size; i++) {
        long starts = toProbe(text, i * ROOM, lengths[i]);
        answers[first + i] = starts == NOT_PLAIN && general.test(all[first + i]);
        for (; starts != 0 && starts != NOT_PLAIN; starts &= starts - 1) {
          int start = Long.numberOfTrailingZeros(starts);
          hashes[count] = keys.hash(text, i * ROOM + start, lengths[i] - start);
          owners[count++] = first + i;
        }
      }
      filter.mightContainEachHash(hashes, 0, count, found);
      for (int i = 0; i < count; i++) {
        answers[owners[i]] |= found[i];
      }
    }
  }

  /** Returns the value's length, or 0 if it cannot be a plain domain. */
  private static int copy(String value, byte[] text, int at) {
    return value.length() <= LONGEST && AsciiHosts.copy(value, text, at) ? value.length() : 0;
  }

  /** Returns a bit for the start of each name that is to be probed. */
  private long toProbe(byte[] text, int from, int length) {
    long starts = AsciiHosts.labelStarts(text, from, length);
    if (starts == 0 || exceptions.mayName(text, from, length, starts)) {
      return NOT_PLAIN;
    }
    int top = last(starts);
    return lacks(text, from + top, length - top) ? starts ^ (1L << top) : starts;
  }

  private boolean lacks(byte[] text, int from, int length) {
    if (length > Integer.BYTES) {
      return false;
    }
    int name = (int) AsciiHosts.firstBytes(text, from, length);
    int slot = (name * 0x9E3779B9) >>> (Integer.SIZE - NOTE_BITS);
    if (absent[slot] != name) {
      if (filter.mightContainHash(keys.hash(text, from, length))) {
        return false;
      }
      absent[slot] = name;
    }
    return true;
  }

  private static int last(long starts) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(starts);
  }
}
