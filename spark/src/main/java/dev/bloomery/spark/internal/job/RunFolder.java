package dev.bloomery.spark.internal.job;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toSet;

import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.spark.internal.store.FilterFile;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A folder of runs as one of them finds it, and the plan for that run's filter.
 *
 * <p>A run's filter holds all the keys of its frame, so it depends on no other, and a rerun can
 * replace it. A lookup errs at the sum of the filters' rates, so each new one takes a share of what
 * the others have left.
 *
 * <p>A stream has too many micro-batches for a filter each. A batch therefore copies the filter of
 * the one before and adds to it, while there is room. The original stays for one more batch, since
 * Spark may repeat the latest.
 */
final class RunFolder {
  /**
   * The nth filter takes 1/(n + this) of the rate that is left: 1/32 at first, 1/5000 after a year.
   */
  private static final int SHARES = 32;

  private static final long FEWEST_STREAM_KEYS = 1 << 20;

  /** A run's filter: its notes, its plan, and the filter that it extends, if any. */
  record Draft(Run run, BloomPlan plan, List<FilterFile> bases) {}

  /** The filter of this run's last attempt. */
  private final @Nullable FilterFile own;

  private final List<FilterFile> others;
  private final String path;
  private final String stream;
  private final long batch;
  private final long number;

  /** Takes the folder's filters, and the path and the micro-batch of the run. */
  RunFolder(List<FilterFile> files, String path, String stream, long batch) {
    this.path = path;
    this.stream = stream;
    this.batch = batch;
    own = files.stream().filter(file -> file.toString().equals(path)).findAny().orElse(null);
    others =
        files.stream()
            .filter(file -> !file.equals(own))
            .sorted(comparingLong(file -> Run.of(file).number()))
            .toList();
    long latest = others.isEmpty() ? 0 : Run.of(others.get(others.size() - 1)).number();
    number = own == null ? latest + 1 : Run.of(own).number();
    if (number == 0) {
      throw new IllegalArgumentException(path + " is not a run's filter; give another run id");
    } else if (others.stream().map(Run::of).anyMatch(run -> isOurs(run) && run.batch() > batch)) {
      throw new IllegalArgumentException(
          "%s: the stream is past batch %d, and only its latest batch can be run again"
              .formatted(path, batch));
    }
  }

  /** Returns the filters of the runs before this one. */
  List<FilterFile> earlier() {
    return current(others.stream().filter(file -> Run.of(file).number() < number).toList());
  }

  /** Returns the filters that this stream's earlier batches have extended. */
  List<FilterFile> outdated() {
    List<FilterFile> current = current(others);
    return others.stream().filter(file -> isOurs(Run.of(file)) && !current.contains(file)).toList();
  }

  /** Plans this run's filter for so many keys, such that the folder stays within a rate. */
  Draft plan(long keys, double rate) {
    List<FilterFile> earlier = earlier();
    if (!earlier.isEmpty()) {
      FilterFile last = earlier.get(earlier.size() - 1);
      Run before = Run.of(last);
      if (isOurs(before) && before.keys() + keys <= last.header().capacity()) {
        Run run = new Run(number, stream, batch, before.number(), before.keys() + keys);
        return new Draft(run, Writes.planOf(last), List.of(last));
      }
    }
    long capacity = stream.isEmpty() ? keys : streamCapacity(keys, earlier);
    BloomPlan plan = BloomPlan.of(capacity, share(capacity, rate));
    return new Draft(new Run(number, stream, batch, 0, keys), plan, List.of());
  }

  /**
   * A batch rewrites one filter and asks all of them. Both cost least in all when a filter holds
   * about the geometric mean of a batch and the whole stream.
   */
  private static long streamCapacity(long keys, List<FilterFile> earlier) {
    double total = earlier.stream().mapToDouble(file -> (double) Run.of(file).keys()).sum();
    return Math.max(
        FEWEST_STREAM_KEYS, Math.max(2 * keys, (long) (4 * Math.sqrt(total * (double) keys))));
  }

  private double share(long capacity, double rate) {
    List<FilterFile> current = current(others);
    double used = current.stream().mapToDouble(file -> file.header().rate()).sum();
    double usual = own != null ? own.header().rate() : (rate - used) / (current.size() + SHARES);
    // Equal hashes alone give a filter some rate, however large it is.
    double share = Math.max(usual, 2 * Limits.hashFloor((double) capacity));
    if (used + share > rate) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "the other filters beside %s have a total rate of %.3g and this one needs %.3g, which"
                  + " passes %.3g; give a higher rate, or delete the oldest runs",
              path,
              used,
              share,
              rate));
    }
    return share;
  }

  private boolean isOurs(Run run) {
    return !stream.isEmpty() && run.stream().equals(stream);
  }

  /** Leaves out the filters that another of them extends. */
  private static List<FilterFile> current(List<FilterFile> files) {
    Set<Long> extended =
        files.stream().map(file -> Run.of(file).base()).filter(base -> base > 0).collect(toSet());
    return files.stream().filter(file -> !extended.contains(Run.of(file).number())).toList();
  }
}
