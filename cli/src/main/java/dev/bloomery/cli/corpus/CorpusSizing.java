package dev.bloomery.cli.corpus;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.cli.option.SizeOptions;
import dev.bloomery.cli.units.Show;
import dev.bloomery.filters.FilterPlan;
import java.io.IOException;

/** Decides the filter for deduplicating a corpus. */
public final class CorpusSizing {
  /**
   * A paragraph goes only if most of its n-grams look seen, so a few false positives do no harm.
   */
  private static final double DEFAULT_RATE = 0.01;

  /** A filter for so many takes little memory, and a small corpus then has almost no mistakes. */
  private static final long LEAST_CAPACITY = 1_000_000;

  /** Where the filter for a pipe starts. Each stage that it grows by slows every n-gram down. */
  private static final long PIPE_CAPACITY = 16_000_000;

  /** The memory of a large host, as an example. */
  private static final long HOST_BYTES = 256L << 30;

  private CorpusSizing() {}

  /** Returns the rate that was asked for, or else the default for deduplicating by n-grams. */
  public static double rate(SizeOptions sizing) {
    return sizing.rate == null ? DEFAULT_RATE : sizing.rate;
  }

  /**
   * Plans a new filter. Without {@code -n}, that takes a pass over files.
   *
   * @param stored whether later runs may add to it
   */
  static FilterPlan plan(Corpus corpus, Keys<?> keys, SizeOptions sizing, boolean stored)
      throws IOException {
    double rate = rate(sizing);
    // A rate that is out of reach for any corpus is refused before the pass.
    FilterPlan unused = FilterPlan.of(FilterKind.BLOOM, LEAST_CAPACITY, rate);
    if (sizing.capacity != null) {
      return FilterPlan.of(FilterKind.BLOOM, sizing.capacity, rate);
    } else if (!corpus.isFiles()) {
      return FilterPlan.of(FilterKind.SCALABLE, PIPE_CAPACITY, rate);
    }
    long marks = ShardMarks.capacityFor(corpus.input().names().size(), rate);
    long capacity = Math.max(LEAST_CAPACITY, corpus.countNgrams(keys) + marks);
    if (stored) {
      FilterPlan growing = FilterPlan.of(FilterKind.SCALABLE, capacity, rate);
      if (SeenNgrams.fitsHeap(growing)) {
        return growing;
      }
    }
    return FilterPlan.of(FilterKind.BLOOM, capacity, rate);
  }

  /** Returns how to run a corpus of so many n-grams, whose filters have this plan. */
  public static String advice(long ngrams, FilterPlan plan) {
    String advice =
        """

        A filter that is larger than the heap is mapped from disk. It is fast only while it fits in memory.
        """;
    if (plan.bytes() <= HOST_BYTES) {
      return advice;
    }
    double perHost = (double) HOST_BYTES / plan.bytes() * plan.capacity();
    return advice
        + """
        For hosts with %s, split the corpus into %s groups of up to %s n-grams, such as by
        language or crawl, and give each group its own run. Repeats between groups stay.
        """
            .formatted(
                Show.size(HOST_BYTES),
                Show.count((long) Math.ceil(ngrams / perHost)),
                Show.count(((long) (perHost / 1e8)) * 100_000_000));
  }
}
