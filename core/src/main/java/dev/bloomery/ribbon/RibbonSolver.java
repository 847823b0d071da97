package dev.bloomery.ribbon;

import static dev.bloomery.ribbon.Equation.BLOCK;
import static dev.bloomery.ribbon.Equation.BUCKET;

import dev.bloomery.internal.parts.BuiltPart;
import dev.bloomery.internal.parts.DistinctHashes;
import dev.bloomery.internal.parts.HashRange;
import dev.bloomery.internal.parts.HashSource;
import dev.bloomery.internal.parts.PartedKind;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Builds the ribbon of one part, by the bumping of Dillinger, Hübschle-Schneider, Sanders and
 * Walzer (arXiv 2109.01892).
 *
 * <p>A layer is offered 7% more keys than it has slots, so that hardly a slot stays empty. Each
 * bucket keeps as many as it can, and <em>bumps</em> those that start before its threshold to the
 * next layer, where they have new points. Layers follow until no key is left, so no set can fail.
 * They lie end to end in one band, and so only the last one has a ragged end.
 *
 * <p>A layer that leaves more slots empty than the plan allows is <em>redrawn</em>: a layer without
 * buckets, which bumps every key and takes no space, stands in for it.
 */
final class RibbonSolver implements PartedKind.Solver {
  private static final int KEYS_PER_BUCKET = 205;

  /** Chance spoils a layer in fifty or so. Only keys that were chosen for it spoil so many. */
  private static final int MOST_REDRAWS = 12;

  private final RibbonPlan plan;
  private final DistinctHashes left = new DistinctHashes();
  private final Band band = new Band();

  /** The slots that have been taken for the bucket at hand, which reaches one block further. */
  private final int[] taken = new int[BUCKET + BLOCK];

  private byte[] codes = new byte[0];
  private int keys;
  private int redraws;

  RibbonSolver(RibbonPlan plan) {
    this.plan = plan;
  }

  @Override
  public BuiltPart build(HashRange range, HashSource source) throws IOException {
    if (!left.gather(range, source)) {
      throw new IllegalStateException("the keys have changed since they were counted");
    }
    keys = left.count();
    redraws = 0;
    band.reset(keys + keys / 64 + 4 * BUCKET);
    IntStream.Builder sizes = IntStream.builder();
    for (int buckets = 0; left.count() > 0; ) {
      int size = addLayer(buckets);
      sizes.add(size);
      buckets += size;
    }
    int[] layers = sizes.build().toArray();
    RibbonShape outline = new RibbonShape(range.depth(), wideBlocks(layers), layers);

    long[] words = new long[outline.words(plan.width())];
    for (int bucket = outline.buckets() - 1; bucket >= 0; bucket--) {
      words[bucket / Equation.CODES_PER_WORD] |=
          (long) codes[bucket] << (bucket * Equation.CODE_BITS);
    }
    band.solve(outline, plan.width(), words);
    return new BuiltPart(outline.numbers(), words);
  }

  /** Adds a layer after so many buckets, leaves the keys it bumped, and returns its buckets. */
  private int addLayer(int before) {
    long[] points = left.points();
    int count = left.count();
    int buckets = (count + KEYS_PER_BUCKET - 1) / KEYS_PER_BUCKET;
    int slots = buckets * BUCKET;
    int origin = before * BUCKET;
    band.extendTo(origin + slots + BLOCK);
    codes = Arrays.copyOf(codes, before + buckets);
    long[] mark = band.mark(origin);

    long[] bumped = left.spare();
    int bumps = 0;
    for (int bucket = 0, from = 0, to; bucket < buckets; bucket++, from = to) {
      to = firstFrom((bucket + 1) * BUCKET, slots, from, count);
      int code = fill(origin, slots, bucket * BUCKET, from, to);
      int kept = firstFrom(bucket * BUCKET + Equation.threshold(code), slots, from, to);
      System.arraycopy(points, from, bumped, bumps, kept - from);
      bumps += kept - from;
      codes[before + bucket] = (byte) code;
    }
    boolean wasteful = origin + slots > RibbonPlan.mostSlots(keys - bumps, bumps == 0);
    // The second rule has no end, or keys that crowd together could waste layer after layer.
    if ((wasteful && redraws++ < MOST_REDRAWS) || bumps > count / 4) {
      band.rewind(origin, mark);
      left.advance(points, count);
      return 0;
    }
    left.advance(bumped, bumps);
    return buckets;
  }

  /** Adds a bucket's points from the last one down, and returns the code of those that fit. */
  private int fill(int origin, int slots, int bucketStart, int from, int to) {
    long[] points = left.points();
    int next = to - 1;
    for (int code = Equation.BUMP_ALL; code > 0; code--) {
      int least = bucketStart + Equation.threshold(code - 1);
      for (int added = 0, start;
          next >= from && (start = Equation.start(points[next], slots)) >= least;
          next--) {
        long point = points[next];
        int slot =
            band.add(origin + start, Equation.coefficients(point), Equation.fingerprint(point));
        if (slot < 0) {
          while (added > 0) {
            band.remove(taken[--added]);
          }
          return code;
        }
        taken[added++] = slot;
      }
    }
    return 0;
  }

  /** Returns the first of some points that starts at or after a slot of its layer. */
  private int firstFrom(int slot, int slots, int from, int to) {
    long[] points = left.points();
    int at = from;
    while (at < to && Equation.start(points[at], slots) < slot) {
      at++;
    }
    return at;
  }

  /**
   * Returns the fewest wide blocks that check the plan's share of all hashes. The share that stops
   * in each block follows exactly from the thresholds, so the rate holds for any set.
   */
  private int wideBlocks(int[] layers) {
    double missing = plan.wideShare();
    double arriving = 1;
    int block = 0;
    for (int buckets : layers) {
      int slots = buckets * BUCKET;
      int stopped = 0;
      for (int end = block + slots / BLOCK; block < end; block++) {
        if (arriving * stopped / slots >= missing) {
          // A key is wide only if the block after its own is wide too.
          return block == 0 ? 0 : block + 1;
        }
        int bumped = Equation.threshold(codes[block * BLOCK / BUCKET]) - block * BLOCK % BUCKET;
        stopped += BLOCK - Math.max(0, Math.min(BLOCK, bumped));
      }
      if (slots > 0) {
        missing -= arriving * stopped / slots;
        arriving -= arriving * stopped / slots;
      }
    }
    return block == 0 ? 0 : block + 1;
  }
}
