package dev.bloomery.counting;

import static dev.bloomery.internal.math.Probing.BLOCK_WORDS;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.bloom.Geometry;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.math.Branchless;
import dev.bloomery.internal.storage.HeapWords;
import dev.bloomery.internal.storage.Words;
import java.io.IOException;

/**
 * Counters of four bits that stick at 15, sliced so that a Bloom filter's masks apply to them. The
 * filter is from Fan, Cao, Almeida and Broder, "Summary Cache" (IEEE/ACM ToN 8(3), 2000).
 *
 * <p>Each word of the Bloom filter becomes a group of four: word {@code p} holds bit {@code p} of
 * 64 counters. Their OR is the Bloom filter's word, and adding a mask is a ripple of carries. A
 * block is sixteen words in two adjacent cache lines. Testing it takes half the instructions that
 * picking out eight nibbles would, and no branch, so the misses of successive lookups overlap.
 */
final class CountingTable implements Table {
  static final int WIDTH = 4;

  final Cells cells;
  final Words words;
  private final Geometry geometry;
  private final boolean blocked;
  private final long[] page;

  /** Whether the layout is blocked and {@link #page} holds every word, as it does up to 8 GiB. */
  private final boolean direct;

  private final int groupsPerProbe;

  // The groups of the key that is being changed, and its counters in each.
  private final long[] groups;
  private final long[] masks;

  /** The group that is being changed, when it is not reached through {@link #page}. */
  private final long[] planes = new long[WIDTH];

  CountingTable(Cells cells, Words words) {
    this.cells = cells;
    this.words = words;
    geometry = cells.geometry;
    blocked = cells.shape.blocked();
    long[] array = words.array();
    page = array == null ? new long[0] : array;
    direct = blocked && array != null;
    groupsPerProbe = geometry.words();
    groups = new long[geometry.rounds() * groupsPerProbe];
    masks = new long[groups.length];
  }

  static long wordsFor(Cells cells) {
    return cells.shape.words() * WIDTH;
  }

  /** Returns a bit for each counter of a group: set if it is not 0. */
  long usedIn(long group) {
    long at = group * WIDTH;
    return words.get(at) | words.get(at + 1) | words.get(at + 2) | words.get(at + 3);
  }

  @Override
  public boolean contains(long hash) {
    long base = geometry.base(hash);
    long probe = geometry.probe(hash, 0);
    long missing = missing(geometry.first(base, probe), probe);
    // The count comes first, so that a one-block lookup never branches on what it read.
    for (int round = 1; round < geometry.rounds() && missing == 0; round++) {
      probe = geometry.probe(probe, round);
      missing = missing(geometry.first(base, probe), probe);
    }
    return Branchless.isZero(missing);
  }

  @Override
  public boolean add(long hash) {
    long missing = 0;
    if (blocked && geometry.rounds() == 1) {
      long probe = geometry.probe(hash, 0);
      long group = geometry.first(geometry.base(hash), probe) >>> 6;
      for (int i = 0; i < BLOCK_WORDS; i++) {
        missing |= step(group + i, geometry.mask(0, probe, i), 0);
      }
    } else {
      gather(hash);
      for (int i = 0; i < groups.length; i++) {
        missing |= step(groups[i], masks[i], 0);
      }
    }
    return !Branchless.isZero(missing);
  }

  @Override
  public boolean remove(long hash) {
    if (!contains(hash)) {
      return false;
    }
    gather(hash);
    for (int i = 0; i < groups.length; i++) {
      step(groups[i], masks[i], -1);
    }
    return true;
  }

  /** Adds each counter of an equal table to its counterpart here. */
  void addAll(CountingTable other) {
    for (long at = 0; at < words.size(); at += WIDTH) {
      long carry = 0;
      for (long i = at; i < at + WIDTH; i++) {
        long ours = words.get(i);
        long theirs = other.words.get(i);
        words.set(i, ours ^ theirs ^ carry);
        carry = (ours & theirs) | ((ours ^ theirs) & carry);
      }
      for (long i = at; i < at + WIDTH; i++) {
        words.set(i, words.get(i) | carry);
      }
    }
  }

  @Override
  public int notesPerKey() {
    return cells.notesPerKey();
  }

  @Override
  public long fetch(long[] hashes, int from, int to, boolean whole, long[] notes) {
    int count = cells.locate(hashes, from, to, whole, notes);
    for (int i = 0; i < count; i++) {
      notes[i] = (notes[i] >>> 6) * WIDTH;
    }
    return words.fetch(notes, 0, count);
  }

  @Override
  public void containsEach(long[] hashes, int from, int to, boolean[] answers, long[] notes) {
    for (int i = from; i < to; i++) {
      answers[i] = contains(hashes[i]);
    }
  }

  @Override
  public void clear() {
    words.clear();
  }

  @Override
  public long bits() {
    return words.size() * Long.SIZE;
  }

  @Override
  public FilterStats stats(long capacity, double rate) {
    long used = 0;
    for (long group = 0; group < words.size() / WIDTH; group++) {
      used += Long.bitCount(usedIn(group));
    }
    return cells.stats(capacity, rate, bits(), used);
  }

  @Override
  public long[] shape() {
    return cells.shape.numbers();
  }

  @Override
  public long payloadWords() {
    return words.size();
  }

  @Override
  public void write(PayloadWriter payload) throws IOException {
    payload.putWords(words);
  }

  /** Returns something other than 0 if a counter that the probe picks is 0. */
  private long missing(long first, long probe) {
    if (direct) {
      int block = HeapWords.PADDING + (int) (first >>> 6) * WIDTH;
      // The last group first, so that the JIT needs only two range checks.
      return missingInPage(block, probe, 3)
          | missingInPage(block, probe, 0)
          | missingInPage(block, probe, 1)
          | missingInPage(block, probe, 2);
    }
    long missing = 0;
    for (int i = 0; i < groupsPerProbe; i++) {
      missing |= geometry.mask(first, probe, i) & ~usedIn((first >>> 6) + i);
    }
    return missing;
  }

  private long missingInPage(int block, long probe, int group) {
    int at = block + group * WIDTH;
    return geometry.mask(0, probe, group)
        & ~(page[at + 3] | page[at] | page[at + 1] | page[at + 2]);
  }

  /** Notes a key's groups and masks. A counter that it probes twice is in only the first mask. */
  private void gather(long hash) {
    long base = geometry.base(hash);
    long probe = hash;
    for (int round = 0, done = 0; done < groups.length; round++, done += groupsPerProbe) {
      probe = geometry.probe(probe, round);
      long first = geometry.first(base, probe);
      for (int i = 0; i < groupsPerProbe; i++) {
        groups[done + i] = (first >>> 6) + i;
        masks[done + i] = geometry.mask(first, probe, i);
      }
      for (int earlier = 0; earlier < done; earlier += groupsPerProbe) {
        for (int i = 0; i < groupsPerProbe && groups[earlier] == groups[done]; i++) {
          masks[done + i] &= ~masks[earlier + i];
        }
      }
    }
  }

  /**
   * Moves the masked counters that are not stuck by one, and returns those that were 0.
   *
   * @param flip 0 to count up; -1 to count down, since a borrow passes the bits that stop a carry
   */
  private long step(long group, long mask, long flip) {
    long at = group * WIDTH;
    if (direct) {
      return step(page, HeapWords.PADDING + (int) at, mask, flip);
    }
    for (int p = 0; p < WIDTH; p++) {
      planes[p] = words.get(at + p);
    }
    long missing = step(planes, 0, mask, flip);
    for (int p = 0; p < WIDTH; p++) {
      words.set(at + p, planes[p]);
    }
    return missing;
  }

  private static long step(long[] array, int at, long mask, long flip) {
    long eights = array[at + 3];
    long ones = array[at];
    long twos = array[at + 1];
    long fours = array[at + 2];
    long carry = mask & ~(ones & twos & fours & eights);
    array[at] = ones ^ carry;
    carry &= ones ^ flip;
    array[at + 1] = twos ^ carry;
    carry &= twos ^ flip;
    array[at + 2] = fours ^ carry;
    carry &= fours ^ flip;
    array[at + 3] = eights ^ carry;
    return mask & ~(ones | twos | fours | eights);
  }
}
