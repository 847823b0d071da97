package dev.bloomery.spark;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.spark.internal.build.Build;
import dev.bloomery.spark.internal.build.Input;
import dev.bloomery.spark.internal.keys.RowKeys;
import dev.bloomery.spark.internal.store.Target;
import java.io.IOException;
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

  private final Dataset<?> columns;
  private final RowKeys keys;
  private final Metadata metadata;
  private final boolean skipInvalid;

  FilterJob(Dataset<?> columns) {
    this(columns, match(columns, RowKeys.naturalTo(columns.schema())), new Metadata(), false);
  }

  private FilterJob(Dataset<?> columns, RowKeys keys, Metadata metadata, boolean skipInvalid) {
    this.columns = columns;
    this.keys = keys;
    this.metadata = metadata;
    this.skipInvalid = skipInvalid;
  }

  /**
   * Sets the keys, such as a screening rule's or seeded ones. Only their id and seed count: no
   * function of yours is called, so keys of your own need a binary column of their encoding.
   *
   * @throws IllegalArgumentException naming the column that does not fit them
   */
  public FilterJob keys(Keys<?> wanted) {
    return new FilterJob(columns, match(columns, wanted), metadata, skipInvalid);
  }

  /** Sets the notes that the filter is stored with. */
  public FilterJob metadata(Metadata notes) {
    return new FilterJob(columns, keys, notes.frozen(), skipInvalid);
  }

  /**
   * Leaves out the values that the keys refuse, and logs how many there were. Otherwise the first
   * one fails the build. It still fails if there are such values and no others.
   */
  public FilterJob skipInvalid() {
    return new FilterJob(columns, keys, metadata, true);
  }

  /**
   * Builds a filter to a plan. It has the same bytes as a local build of those keys. If they
   * overfill it, a warning is logged and the result is {@link FilterStats#overCapacity}.
   *
   * @throws IllegalArgumentException if the kind cannot be built in pieces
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

  private FilterStats run(FilterVariant variant, String name, Function<Input, Build> builder)
      throws IOException {
    Build.check(variant);
    Configuration hadoop = columns.sparkSession().sessionState().newHadoopConf();
    try (Target target = Target.open(name, variant, hadoop)) {
      Input input = new Input(columns, keys, skipInvalid);
      try (Build build = builder.apply(input)) {
        review(build.stats(), input.skipped(), target);
        target.replace(build.filter());
        return build.stats();
      }
    }
  }

  private void review(FilterStats stats, long skipped, Target target) {
    if (skipped > 0 && stats.estimatedKeys() == 0) {
      throw new IllegalArgumentException(
          "none of the values is a valid " + keys.keys() + " key; " + target + " stays as it was");
    } else if (skipped > 0) {
      LOG.warn("{}: skipped {} values that are no {} keys", target, skipped, keys.keys());
    }
    if (stats.overCapacity()) {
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
