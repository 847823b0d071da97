package dev.bloomery.counting;

import static dev.bloomery.counting.Cells.LANE_BITS;
import static dev.bloomery.counting.NibbleCounters.MAX;
import static dev.bloomery.counting.NibbleCounters.WIDTH;
import static dev.bloomery.internal.math.Probing.LANES;

import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.storage.HeapWords;

/**
 * The counting Bloom filter's table, with shortcuts for the blocked layout.
 *
 * <p>A block is sixteen words in two adjacent cache lines, and each lane is two of the words. No
 * branch depends on the counters in a block, so the processor runs ahead while it waits for them.
 */
final class NibbleTable extends CounterTable {
  final NibbleCounters nibbles;
  private final long[] page;
  private final boolean direct;

  NibbleTable(Cells cells, NibbleCounters nibbles) {
    super(cells, nibbles, Rule.MINIMUM_SELECTION);
    this.nibbles = nibbles;
    page = nibbles.words.firstPage();
    direct = cells.blocked && nibbles.words.isOnePage();
  }

  @Override
  public boolean contains(long hash) {
    if (!direct) {
      return super.contains(hash);
    }
    long segment = cells.segment(hash);
    long probe = Mix.next(hash);
    boolean present = test(block(segment, probe), probe);
    // The count comes first, so that a one-block lookup never branches on what it read.
    for (int done = LANES; done < cells.perKey && present; done += LANES) {
      probe = Mix.next(probe);
      present = test(block(segment, probe), probe);
    }
    return present;
  }

  @Override
  public boolean add(long hash) {
    // A key with several blocks can probe a counter twice, which the general way allows for.
    if (!direct || cells.perKey > LANES) {
      return super.add(hash);
    }
    long probe = Mix.next(hash);
    int block = block(cells.segment(hash), probe);
    long negativeIfNew = 0;
    for (int lane = 0; lane < LANES; lane++) {
      int pick = (int) (probe >>> (LANE_BITS * lane));
      int at = word(block, lane, pick);
      long word = page[at];
      long count = (word >>> (pick * WIDTH)) & MAX;
      long step = (count - MAX) >>> 63;
      page[at] = word + (step << (pick * WIDTH));
      negativeIfNew |= count - 1;
    }
    return (negativeIfNew >>> 63) != 0;
  }

  private boolean test(int block, long probe) {
    long negativeIfAbsent = 0;
    for (int lane = 0; lane < LANES; lane++) {
      int pick = (int) (probe >>> (LANE_BITS * lane));
      negativeIfAbsent |= ((page[word(block, lane, pick)] >>> (pick * WIDTH)) & MAX) - 1;
    }
    return (negativeIfAbsent >>> 63) == 0;
  }

  private int block(long segment, long probe) {
    return HeapWords.PADDING + (int) (cells.first(segment, probe) >>> 4);
  }

  /** A pick's fifth bit chooses between its lane's words, and the four below it a counter. */
  private static int word(int block, int lane, int pick) {
    return block + 2 * lane + ((pick >>> 4) & 1);
  }
}
