package dev.bloomery.spark.internal.job;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.home.Requirement;
import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.spark.internal.build.BuildInput;
import dev.bloomery.spark.internal.store.Destination;
import java.io.IOException;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The checks on a filter that has been built, before it takes the place of the stored one. */
record Review(BuildInput input, Set<Allowance> allowed, Destination target) {
  private static final Logger LOG = LoggerFactory.getLogger(Review.class);

  /** Checks a filter of just the input's keys. It may go a little past its rate. */
  void ofBuild(FilterStats stats) throws IOException {
    checkSkipped(stats);
    checkNotEmptied(stats);
    int probes = BlocklistRule.forKeysId(input.keys().id()).map(BlocklistRule::maxProbes).orElse(1);
    checkRate(
        stats,
        stats.estimatedKeys() > stats.capacity()
            && Requirement.isOverfilled(stats.currentRate() * probes, stats.rate() * probes),
        "give a larger plan or only a rate, or call overfill()");
  }

  /** Checks a filter that has taken more keys. */
  void ofAdd(FilterStats stats) {
    checkSkipped(stats);
    checkRate(
        stats,
        stats.overCapacity(),
        "build it to a larger plan, or put the new keys in another filter and look up both");
  }

  /** Checks a run's filter, which was planned for the keys of a first pass. */
  void ofRun(FilterStats stats) throws IOException {
    checkSkipped(stats);
    checkNotEmptied(stats);
    checkRate(stats, stats.overCapacity(), "the frame grew between two reads, so checkpoint it");
  }

  private void checkNotEmptied(FilterStats stats) throws IOException {
    if (stats.estimatedKeys() == 0
        && !allowed.contains(Allowance.NO_KEYS)
        && target.home().mayHoldKeys()) {
      throw new IllegalArgumentException(
          "the input has no key, so " + target + " stays as it was; allowEmpty() empties it");
    }
  }

  private void checkSkipped(FilterStats stats) {
    if (input.skipped() > 0 && stats.estimatedKeys() == 0) {
      throw new IllegalArgumentException(
          "none of the values is a valid " + input.keys() + " key; " + target + " stays as it was");
    } else if (input.skipped() > 0) {
      LOG.warn("{}: skipped {} values that are no {} keys", target, input.skipped(), input.keys());
    }
  }

  private void checkRate(FilterStats stats, boolean overfilled, String wayOut) {
    if (overfilled && !allowed.contains(Allowance.OVERFILLING)) {
      throw new IllegalArgumentException(
          ("the keys overfill a plan for %d, whose false-positive rate would be %s, not %s, so %s"
                  + " stays as it was; %s")
              .formatted(stats.capacity(), stats.currentRate(), stats.rate(), target, wayOut));
    } else if (stats.overCapacity()) {
      LOG.warn(
          "{} has about {} keys and room for {}, so its false-positive rate is {}, not {}",
          target,
          stats.estimatedKeys(),
          stats.capacity(),
          stats.currentRate(),
          stats.rate());
    }
  }
}
