package dev.bloomery.spark;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.internal.home.FilterHome;
import dev.bloomery.internal.home.Requirement;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.redis.internal.RedisAddress;
import dev.bloomery.redis.internal.home.RedisHome;
import dev.bloomery.spark.internal.build.Build;
import dev.bloomery.spark.internal.build.BuildInput;
import dev.bloomery.spark.internal.keys.RowKeys;
import dev.bloomery.spark.internal.store.HadoopHome;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Dataset;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A build with options, from {@link SparkFilters#from}. Each option returns a new object.
 *
 * <pre>{@code
 * SparkFilters.from(frame, "host").keys(KeyRule.DOMAIN.keys()).skipInvalid().build(1e-6, path);
 * }</pre>
 *
 * <p>A target is a path on any Hadoop file system, or {@code
 * redis[s]://[USER:PASSWORD@]HOST[:PORT]/NAME[?db=N]}. A filter that is there stays until the new
 * one is whole. Only the driver writes to it.
 */
public final class FilterJob {
  private static final Logger LOG = LoggerFactory.getLogger(FilterJob.class);

  /** What fails a build unless the user allows it. */
  private enum Allowance {
    INVALID_VALUES,
    OVERFILLING,
    NO_KEYS
  }

  private final Dataset<?> columns;
  private final RowKeys keys;
  private final Metadata metadata;
  private final Set<Allowance> allowed;

  FilterJob(Dataset<?> columns) {
    this(columns, match(columns, RowKeys.naturalTo(columns.schema())), new Metadata(), Set.of());
  }

  private FilterJob(Dataset<?> columns, RowKeys keys, Metadata metadata, Set<Allowance> allowed) {
    this.columns = columns;
    this.keys = keys;
    this.metadata = metadata;
    this.allowed = allowed;
  }

  /**
   * Sets the keys, such as a screening rule's or seeded ones. Only their id and seed count: no
   * function of yours is called, so keys of your own need a binary column of their encoding.
   *
   * @throws IllegalArgumentException naming the column that does not fit them
   */
  public FilterJob keys(Keys<?> wanted) {
    return new FilterJob(columns, match(columns, wanted), metadata, allowed);
  }

  /** Sets the notes that the filter is stored with. */
  public FilterJob metadata(Metadata notes) {
    return new FilterJob(columns, keys, notes.frozen(), allowed);
  }

  /**
   * Leaves out the values that the keys refuse, and logs how many there were. Otherwise the first
   * one fails the build. It still fails if there are such values and no others.
   */
  public FilterJob skipInvalid() {
    return allow(Allowance.INVALID_VALUES);
  }

  /** Stores a filter however far its keys overfill the plan. */
  public FilterJob overfill() {
    return allow(Allowance.OVERFILLING);
  }

  /** Lets an input without keys replace a filter that has some. */
  public FilterJob allowEmpty() {
    return allow(Allowance.NO_KEYS);
  }

  /**
   * Builds a filter to a plan. It has the same bytes as a local build of those keys.
   *
   * @throws IllegalArgumentException if the kind cannot be built in pieces, or if the keys take the
   *     filter past both twice its rate and 1e-6; the target then stays as it was
   */
  public FilterStats build(FilterPlan plan, String target) throws IOException {
    return run(plan.variant(), target, input -> Build.of(input, plan, metadata));
  }

  /** Builds a Bloom filter, after a first pass over the rows that estimates its capacity. */
  public FilterStats build(double rate, String target) throws IOException {
    return build(FilterVariant.of(FilterKind.BLOOM), rate, target);
  }

  /**
   * Like {@link #build(double, String)}, for any kind that can be built in pieces. For a blocklist,
   * the rate is that of a whole lookup.
   */
  public FilterStats build(FilterVariant variant, double rate, String target) throws IOException {
    Limits.checkRate(rate);
    double own = keys.blocklist().map(rule -> rule.filterRate(rate)).orElse(rate);
    // A rate that is out of reach for one key is refused before the rows are read.
    FilterPlan least = FilterPlan.of(variant, 1, own);
    return run(least.variant(), target, input -> Build.of(input, variant, own, metadata));
  }

  private FilterStats run(FilterVariant variant, String name, Function<BuildInput, Build> builder)
      throws IOException {
    Build.check(variant);
    try (FilterHome target = homeOf(name)) {
      if (!target.holds(variant)) {
        throw new IllegalArgumentException(
            "a "
                + variant
                + " filter cannot be kept in Redis; give a path, or build a Bloom filter");
      }
      // A name that is too long, or one that the user may not touch, fails before any job has run.
      boolean unused = target.exists();
      BuildInput input = new BuildInput(columns, keys, allowed.contains(Allowance.INVALID_VALUES));
      try (Build build = builder.apply(input)) {
        review(build.stats(), input.skipped(), target);
        target.replace(build.filter());
        return build.stats();
      }
    }
  }

  private FilterJob allow(Allowance another) {
    Set<Allowance> more = EnumSet.of(another);
    more.addAll(allowed);
    return new FilterJob(columns, keys, metadata, more);
  }

  private FilterHome homeOf(String name) throws IOException {
    if (!RedisAddress.isUrl(name)) {
      Configuration hadoop = columns.sparkSession().sessionState().newHadoopConf();
      return HadoopHome.forWriting(name, hadoop, keys.keys().seed() != 0);
    }
    RedisAddress address =
        RedisAddress.parse(
            name, key -> Optional.ofNullable(System.getenv(key)).filter(value -> !value.isEmpty()));
    return new RedisHome(address, "spark.driver.extraJavaOptions", new RedisHome.Listener() {});
  }

  private boolean isOverfilled(FilterStats stats) {
    int probes = keys.blocklist().map(rule -> rule.maxProbes()).orElse(1);
    return stats.estimatedKeys() > stats.capacity()
        && Requirement.isOverfilled(stats.currentRate() * probes, stats.rate() * probes);
  }

  private void review(FilterStats stats, long skipped, FilterHome target) throws IOException {
    if (skipped > 0 && stats.estimatedKeys() == 0) {
      throw new IllegalArgumentException(
          "none of the values is a valid " + keys.keys() + " key; " + target + " stays as it was");
    } else if (skipped > 0) {
      LOG.warn("{}: skipped {} values that are no {} keys", target, skipped, keys.keys());
    }
    if (stats.estimatedKeys() == 0
        && !allowed.contains(Allowance.NO_KEYS)
        && target.mayHoldKeys()) {
      throw new IllegalArgumentException(
          "the input has no key, so " + target + " stays as it was; allowEmpty() empties it");
    } else if (isOverfilled(stats) && !allowed.contains(Allowance.OVERFILLING)) {
      throw new IllegalArgumentException(
          ("the keys overfill a plan for %d, whose false-positive rate would be %s, not %s, so %s"
                  + " stays as it was; give a larger plan or only a rate, or call overfill()")
              .formatted(stats.capacity(), stats.currentRate(), stats.rate(), target));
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

  private static RowKeys match(Dataset<?> columns, Keys<?> keys) {
    return RowKeys.of(columns.schema(), keys.id(), keys.seed());
  }
}
