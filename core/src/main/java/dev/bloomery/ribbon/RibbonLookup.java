package dev.bloomery.ribbon;

import static dev.bloomery.ribbon.Equation.BLOCK;
import static dev.bloomery.ribbon.Equation.BUCKET;

import dev.bloomery.internal.math.Branchless;
import dev.bloomery.internal.parts.DistinctHashes;
import dev.bloomery.internal.parts.HashRange;
import dev.bloomery.internal.storage.HeapWords;
import dev.bloomery.internal.storage.Words;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Lookups in the solved ribbons of all parts. A key reads two neighbouring blocks of one. */
final class RibbonLookup {
  private static final int RUN = 128;
  private static final int WORDS_PER_LINE = 8;

  /** So few words stay in the second-level cache, and fetching ahead only costs time. */
  private static final int CACHED_WORDS = 1 << 16;

  /** Where one part's ribbon lies. */
  private static final class Ribbon {
    final long lastHash;
    final long codesAt;
    final long blocksAt;
    final int wideBlocks;

    /** The first slot of each layer, and then the end of the last. */
    final int[] origins;

    Ribbon(HashRange range, RibbonShape outline, long at) {
      lastHash = range.last();
      codesAt = at;
      blocksAt = at + outline.codeWords();
      wideBlocks = outline.wideBlocks();
      origins = new int[outline.layers().length + 1];
      for (int layer = 1; layer < origins.length; layer++) {
        origins[layer] = origins[layer - 1] + outline.layers()[layer - 1] * BUCKET;
      }
    }
  }

  private final Words words;
  private final long @Nullable [] array;
  private final int width;
  private final Ribbon[] ribbons;

  /** By a hash's high bits, the first ribbon that can hold it. Nearly always it is the only one. */
  private final int[] guesses;

  private final int guessShift;

  /** The columns that are read first. They turn away so many hashes that the rest can wait. */
  private final int firstColumns;

  /** Refuses a directory whose ranges do not hold every hash once. */
  RibbonLookup(PartDirectory directory, Words words) {
    this.words = words;
    this.array = words.array();
    this.width = directory.width();
    this.firstColumns = width < 12 ? width + 1 : WORDS_PER_LINE;
    this.ribbons = new Ribbon[directory.outlines().size()];
    long first = 0;
    long at = 0;
    for (int part = 0; part < ribbons.length; part++) {
      RibbonShape outline = directory.outlines().get(part);
      ribbons[part] = new Ribbon(new HashRange(first, outline.depth()), outline, at);
      first = ribbons[part].lastHash + 1;
      at += outline.words(width);
      if ((first == 0) != (part == ribbons.length - 1)) {
        throw new IllegalArgumentException("its parts do not hold every hash once");
      }
    }
    this.guessShift = Long.numberOfLeadingZeros(ribbons.length);
    this.guesses = new int[1 << (Long.SIZE - guessShift)];
    for (int i = 1; i < guesses.length; i++) {
      guesses[i] = partFrom(guesses[i - 1], (long) i << guessShift);
    }
  }

  boolean matches(long hash) {
    Ribbon ribbon = ribbons[partOf(hash)];
    long point = hash;
    for (int layer = 1; layer < ribbon.origins.length; layer++) {
      point = DistinctHashes.scramble(point);
      int start = start(ribbon, layer, point);
      if (start >= 0) {
        long first = blockAt(ribbon, start / BLOCK);
        long second = blockAt(ribbon, start / BLOCK + 1);
        long wrong = mismatch(point, start, first, second, 0, firstColumns);
        if (firstColumns <= width && wrong == 0) {
          wrong = mismatch(point, start, first, second, firstColumns, width + 1);
        }
        return Branchless.isZero(wrong & checked(ribbon, start));
      }
    }
    return false;
  }

  /** Tests a range of hashes in runs, fetching each run's blocks first so that misses overlap. */
  void matchEach(long[] hashes, int from, int to, boolean[] answers) {
    Run run = new Run(Math.min(RUN, to - from));
    for (int at = from, count; at < to; at += count) {
      count = Math.min(RUN, to - at);
      run.locate(hashes, at, count);
      run.sift(0, firstColumns);
      if (firstColumns <= width) {
        run.sift(firstColumns, width + 1);
      }
      Arrays.fill(answers, at, at + count, false);
      for (int i = 0; i < run.standing; i++) {
        answers[at + run.candidates[i]] = true;
      }
    }
  }

  /** The hashes of one run, and the list of those that no column has turned away yet. */
  private final class Run {
    final long[] points;
    final int[] homes;
    final int[] starts;
    final long[] firsts;
    final long[] seconds;
    final long[] checks;
    final int[] candidates;
    int standing;

    /** The words to fetch, and a place for their sum. */
    final long[] wanted;

    Run(int length) {
      points = new long[length];
      homes = new int[length];
      starts = new int[length];
      firsts = new long[length];
      seconds = new long[length];
      checks = new long[length];
      candidates = new int[length];
      wanted = new long[4 * length + 1];
    }

    /** Goes layer by layer, since a branch on each hash's code would wait for that to be read. */
    void locate(long[] hashes, int from, int count) {
      for (int i = 0; i < count; i++) {
        points[i] = hashes[from + i];
        homes[i] = partOf(points[i]);
        candidates[i] = i;
      }
      standing = count;
      for (int layer = 1; standing > 0; layer++) {
        keepBumped(layer);
      }
      int found = 0;
      for (int i = 0; i < count; i++) {
        if (starts[i] >= 0) {
          Ribbon ribbon = ribbons[homes[i]];
          firsts[i] = blockAt(ribbon, starts[i] / BLOCK);
          seconds[i] = blockAt(ribbon, starts[i] / BLOCK + 1);
          checks[i] = checked(ribbon, starts[i]);
          candidates[found++] = i;
        }
      }
      standing = found;
    }

    private void keepBumped(int layer) {
      int kept = 0;
      for (int at = 0; at < standing; at++) {
        int i = candidates[at];
        Ribbon ribbon = ribbons[homes[i]];
        starts[i] = -1;
        if (layer < ribbon.origins.length) {
          points[i] = DistinctHashes.scramble(points[i]);
          starts[i] = start(ribbon, layer, points[i]);
          candidates[kept] = i;
          kept += starts[i] >>> 31;
        }
      }
      standing = kept;
    }

    /** Keeps the candidates that match in a range of columns. */
    void sift(int from, int to) {
      if (words.size() > CACHED_WORDS) {
        for (int column = from; column < to - 1; column += 2 * WORDS_PER_LINE) {
          fetch(column, Math.min(column + WORDS_PER_LINE, to - 1));
        }
      }
      int kept = 0;
      for (int at = 0; at < standing; at++) {
        int i = candidates[at];
        long wrong = mismatch(points[i], starts[i], firsts[i], seconds[i], from, to) & checks[i];
        candidates[kept] = i;
        // Half the keys may be members, so a branch here would often be mispredicted.
        kept += (int) (~(wrong | -wrong) >>> 63);
      }
      standing = kept;
    }

    private void fetch(int column, int later) {
      for (int at = 0; at < standing; at++) {
        int i = candidates[at];
        wanted[4 * at] = firsts[i] + column;
        wanted[4 * at + 1] = firsts[i] + later;
        wanted[4 * at + 2] = seconds[i] + column;
        wanted[4 * at + 3] = seconds[i] + later;
      }
      // Storing the sum is what makes the JIT keep the reads.
      wanted[wanted.length - 1] = words.fetch(wanted, 0, 4 * standing);
    }
  }

  private int partOf(long hash) {
    return partFrom(guesses[(int) (hash >>> guessShift)], hash);
  }

  private int partFrom(int guess, long hash) {
    int part = guess;
    while (hash + Long.MIN_VALUE > ribbons[part].lastHash + Long.MIN_VALUE) {
      part++;
    }
    return part;
  }

  /** Returns the slot where a point starts in a layer, counted from 1, or -1 if it is bumped. */
  private int start(Ribbon ribbon, int layer, long point) {
    int origin = ribbon.origins[layer - 1];
    int slots = ribbon.origins[layer] - origin;
    if (slots == 0) {
      return -1;
    }
    int start = origin + Equation.start(point, slots);
    int bucket = start / BUCKET;
    long codes = word(ribbon.codesAt, bucket / Equation.CODES_PER_WORD);
    int code = (int) (codes >>> (bucket * Equation.CODE_BITS)) & Equation.BUMP_ALL;
    return start | (start - bucket * BUCKET - Equation.threshold(code)) >> 31;
  }

  private long blockAt(Ribbon ribbon, int block) {
    return ribbon.blocksAt + RibbonShape.blockAt(block, width, ribbon.wideBlocks);
  }

  /** Returns a bit for each column that counts: one more, if both of a key's blocks are wide. */
  private long checked(Ribbon ribbon, int start) {
    int wide = (start / BLOCK + 1 - ribbon.wideBlocks) >>> 31;
    return (1L << (width + wide)) - 1;
  }

  /** Returns a bit for each column of a range in which a point's equation does not hold. */
  private long mismatch(long point, int start, long first, long second, int from, int to) {
    long coefficients = Equation.coefficients(point);
    long inFirst = coefficients << start;
    // Shift counts wrap at 64, so a shift by 64 - start is made in two steps.
    long inSecond = coefficients >>> 1 >>> ~start;
    long sums = 0;
    for (int column = to - 1; column >= from; column--) {
      long picked = (word(first, column) & inFirst) ^ (word(second, column) & inSecond);
      sums = 2 * sums + (Long.bitCount(picked) & 1);
    }
    return (sums << from ^ Equation.fingerprint(point)) & ((1L << to) - (1L << from));
  }

  private long word(long base, int offset) {
    return array != null
        ? array[HeapWords.PADDING + (int) base + offset]
        : words.get(base + offset);
  }
}
