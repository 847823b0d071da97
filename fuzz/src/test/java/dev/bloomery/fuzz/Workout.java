package dev.bloomery.fuzz;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;

import dev.bloomery.AddableFilter;
import dev.bloomery.CountableFilter;
import dev.bloomery.DeduplicatingFilter;
import dev.bloomery.Filter;
import dev.bloomery.FilterFullException;
import dev.bloomery.FilterStats;
import dev.bloomery.MergeableFilter;
import dev.bloomery.RemovableFilter;
import dev.bloomery.StorableFilter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.LongStream;

/** Uses a filter that has loaded in every way it offers, since absurd values may fail only then. */
final class Workout {
  /** Half of these are in the seeds. */
  private static final List<Long> KEYS =
      LongStream.range(-8, 8).map(i -> i < 0 ? ~i : 1_000 + i).boxed().toList();

  interface Reader {
    Filter<Long> load(InputStream in) throws IOException;
  }

  private Workout() {}

  static void run(Filter<Long> filter, Reader reader) {
    check(
        hits(filter, KEYS) == KEYS.stream().filter(filter::mightContain).count(),
        "a batch differs");
    checkStats(filter.stats());
    for (Long key : KEYS) {
      change(filter, key);
    }
    checkStats(filter.stats());
    Filter<Long> copy = reload(filter, reader);
    check(hits(copy, KEYS) == hits(filter, KEYS), "the saved copy answers differently");
    if (filter instanceof MergeableFilter<?> mergeable) {
      merge(mergeable, copy);
    }
  }

  private static void change(Filter<Long> filter, Long key) {
    if (filter instanceof RemovableFilter<Long> removable
        && !(filter instanceof DeduplicatingFilter<Long> skipping && !skipping.canRemove())) {
      removable.remove(key);
    }
    try {
      if (filter instanceof AddableFilter<Long> addable) {
        addable.add(key);
        check(filter.mightContain(key), "an added key is missing");
      }
      if (filter instanceof CountableFilter<Long> countable) {
        countable.add(key, 1_000);
        check(countable.count(key) > 1_000, "a key is under-counted");
      }
    } catch (FilterFullException full) {
      // A loaded filter may well be full.
    }
  }

  private static Filter<Long> reload(Filter<Long> filter, Reader reader) {
    try {
      return reader.load(new ByteArrayInputStream(bytesOf((StorableFilter) filter)));
    } catch (IOException e) {
      throw new AssertionError("the filter's own saved form is refused", e);
    }
  }

  @SuppressWarnings("unchecked") // The one is a copy of the other.
  private static <F> void merge(MergeableFilter<F> filter, Filter<Long> copy) {
    try {
      filter.merge((F) copy);
    } catch (FilterFullException full) {
      // The summed counts may not fit.
    }
  }

  static void checkStats(FilterStats stats) {
    boolean sane =
        stats.capacity() >= 0
            && stats.bits() >= 0
            && stats.estimatedKeys() >= 0
            && isShare(stats.fill())
            && isShare(stats.rate())
            && isShare(stats.currentRate());
    check(sane, stats);
  }

  private static boolean isShare(double value) {
    return value >= 0 && value <= 1;
  }

  // Not AssertJ, whose classes would take a good part of the heap and of the time.
  private static void check(boolean holds, Object problem) {
    if (!holds) {
      throw new AssertionError(problem);
    }
  }
}
