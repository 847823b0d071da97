package dev.bloomery.screening;

import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.screening.internal.canonical.AsciiHosts;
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
    int length = value.length();
    long starts =
        length <= LONGEST && AsciiHosts.copy(value, text, 0) ? toProbe(text, length) : NOT_PLAIN;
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

  /** Returns a bit for the start of each name that is to be probed. */
  private long toProbe(byte[] text, int length) {
    long starts = AsciiHosts.labelStarts(text, 0, length);
    if (starts == 0 || exceptions.mayName(text, 0, length, starts)) {
      return NOT_PLAIN;
    }
    int top = last(starts);
    return lacks(text, top, length - top) ? starts ^ (1L << top) : starts;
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
