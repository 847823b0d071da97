package dev.bloomery.counting;

import dev.bloomery.internal.format.Payload;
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
  private static final int MOST_GROUPS = Limits.MAX_ARRAY;

  // What the JVM spends, with compressed pointers, on a reference and on an array's header.
  private static final int REFERENCE_BITS = 32;
  private static final int HEADER_BITS = 128;

  private final NibbleCounters low;
  private final int groups;

  /** Each group's planes. It is empty until one widens, which spares each key a cache miss. */
  private long[] @Nullable [] high = new long[0][];

  private long widenedGroups;
  private long planeCount;

  private GroupedCounters(NibbleCounters low) {
    this.low = low;
    this.groups = groups(low.size());
  }

  static GroupedCounters allocate(long size) {
    HeapWords.checkFits(bitsFor(size) / Long.SIZE);
    return new GroupedCounters(NibbleCounters.allocate(size));
  }

  static GroupedCounters read(long size, Payload payload) throws IOException {
    GroupedCounters counters = new GroupedCounters(NibbleCounters.read(size, payload));
    for (long group = -1; payload.remaining() > 0; ) {
      long entry = payload.getLong();
      group = Limits.checkRange("group", entry >>> 8, group + 1, counters.groups - 1);
      long planes = Limits.checkRange("planes", entry & 0xFF, 1, MOST_PLANES);
      counters.reserve(Long.MAX_VALUE);
      counters.replace((int) group, payload.getLongs(planes));
    }
    return counters;
  }

  /** Returns the size in memory with room for references to planes, but no planes. */
  static long bitsFor(long size) {
    return size * LOW_WIDTH + (long) groups(size) * REFERENCE_BITS;
  }

  GroupedCounters copy() {
    GroupedCounters copy = new GroupedCounters(low.copy());
    for (int group = 0; group < high.length; group++) {
      long[] planes = high[group];
      if (planes != null) {
        copy.reserve(Long.MAX_VALUE);
        copy.replace(group, planes.clone());
      }
    }
    return copy;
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
    long[] planes = planesOf((int) (index >>> 6));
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
    long[] planes = planesOf(group);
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
  public void reserve(long value) {
    if (value > NibbleCounters.MAX && high.length == 0) {
      high = new long[groups][];
    }
  }

  @Override
  public long fetch(long[] indexes, int count) {
    long sum = 0;
    for (int i = 0; i < count && high.length > 0; i++) {
      sum += planesOf((int) (indexes[i] >>> 6)) == null ? 0 : 1;
    }
    return sum + low.fetch(indexes, count);
  }

  @Override
  public void clear() {
    low.clear();
    high = new long[0][];
    widenedGroups = 0;
    planeCount = 0;
  }

  @Override
  public long used() {
    long used = 0;
    for (int group = 0; group < groups; group++) {
      long flags = low.usedIn(group);
      long[] planes = planesOf(group);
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
      long[] planes = planesOf(group);
      if (planes != null) {
        payload.putLong((long) group << 8 | planes.length);
        payload.putLongs(planes);
      }
    }
  }

  private long @Nullable [] planesOf(int group) {
    long[] @Nullable [] all = high;
    return group < all.length ? all[group] : null;
  }

  private void replace(int group, long[] planes) {
    long[] old = high[group];
    widenedGroups += old == null ? 1 : 0;
    planeCount += planes.length - (old == null ? 0 : old.length);
    high[group] = planes;
  }
}
