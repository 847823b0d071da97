package dev.bloomery.counting;

import dev.bloomery.internal.format.PayloadReader;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.storage.HeapWords;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Counters of variable length: each group of 64 is as wide as the largest has needed to be.
 *
 * <p>Every counter has its low four bits in one flat row, which is all that keys added once ever
 * need. A group that outgrows them gets an array of planes, in which word {@code p} holds bit
 * {@code 4 + p} of each of its counters. So widening copies a few words, and touches no other
 * group.
 */
final class GroupedCounters implements Counters {
  private static final int LOW_WIDTH = NibbleCounters.WIDTH;
  private static final int MOST_PLANES = Long.SIZE - 1 - LOW_WIDTH;
  private static final int MOST_GROUPS = Integer.MAX_VALUE - 16;

  // What the JVM spends, with compressed pointers, on a reference and on an array's header.
  private static final int REFERENCE_BITS = 32;
  private static final int HEADER_BITS = 128;

  private final NibbleCounters low;
  private final long[] @Nullable [] high;
  private long widenedGroups;
  private long planeCount;

  private GroupedCounters(NibbleCounters low) {
    this.low = low;
    this.high = new long[groups(low.size())][];
  }

  static GroupedCounters allocate(long size) {
    HeapWords.checkFits(bitsFor(size) / Long.SIZE);
    return new GroupedCounters(NibbleCounters.allocate(size));
  }

  static GroupedCounters read(long size, PayloadReader payload) throws IOException {
    GroupedCounters counters = new GroupedCounters(NibbleCounters.read(size, payload));
    for (long group = -1; payload.remaining() > 0; ) {
      long entry = payload.getLong();
      group = Limits.checkRange("group", entry >>> 8, group + 1, counters.high.length - 1);
      long planes = Limits.checkRange("planes", entry & 0xFF, 1, MOST_PLANES);
      counters.replace((int) group, payload.getLongs(planes));
    }
    return counters;
  }

  /** Returns the size in memory before any group has widened. */
  static long bitsFor(long size) {
    return size * LOW_WIDTH + (long) groups(size) * REFERENCE_BITS;
  }

  private static int groups(long size) {
    Limits.checkRange("the counters for this capacity", size, 1, (long) MOST_GROUPS * Long.SIZE);
    return (int) (size / Long.SIZE);
  }

  @Override
  public long size() {
    return low.size();
  }

  @Override
  public long get(long index) {
    long value = low.get(index);
    long[] planes = high[(int) (index >>> 6)];
    if (planes != null) {
      for (int p = 0; p < planes.length; p++) {
        value |= ((planes[p] >>> index) & 1) << (LOW_WIDTH + p);
      }
    }
    return value;
  }

  @Override
  public void set(long index, long value) {
    int group = (int) (index >>> 6);
    long rest = value >>> LOW_WIDTH;
    int needed = Long.SIZE - Long.numberOfLeadingZeros(rest);
    long[] planes = high[group];
    if (needed > (planes == null ? 0 : planes.length)) {
      planes = planes == null ? new long[needed] : Arrays.copyOf(planes, needed);
      replace(group, planes);
    }
    if (planes != null) {
      for (int p = 0; p < planes.length; p++) {
        planes[p] = (planes[p] & ~(1L << index)) | ((rest >>> p) & 1) << index;
      }
    }
    low.set(index, value & NibbleCounters.MAX);
  }

  @Override
  public long used() {
    long used = 0;
    for (int group = 0; group < high.length; group++) {
      long flags = low.usedIn(group);
      long[] planes = high[group];
      if (planes != null) {
        for (long plane : planes) {
          flags |= plane;
        }
      }
      used += Long.bitCount(flags);
    }
    return used;
  }

  @Override
  public long bits() {
    return bitsFor(size()) + widenedGroups * HEADER_BITS + planeCount * Long.SIZE;
  }

  @Override
  public long payloadWords() {
    return low.payloadWords() + widenedGroups + planeCount;
  }

  @Override
  public void write(PayloadWriter payload) throws IOException {
    low.write(payload);
    for (int group = 0; group < high.length; group++) {
      long[] planes = high[group];
      if (planes != null) {
        payload.putLong((long) group << 8 | planes.length);
        payload.putLongs(planes);
      }
    }
  }

  private void replace(int group, long[] planes) {
    long[] old = high[group];
    widenedGroups += old == null ? 1 : 0;
    planeCount += planes.length - (old == null ? 0 : old.length);
    high[group] = planes;
  }
}
