package dev.bloomery.spark;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.spark.internal.job.Allowance;
import dev.bloomery.spark.internal.job.JobOptions;
import dev.bloomery.spark.internal.job.Runs;
import dev.bloomery.spark.internal.job.Writes;
import dev.bloomery.spark.internal.keys.RowKeys;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A build, an add or a run with options, from {@link SparkFilters#from}. Each option returns a new
 * object.
 *
 * <pre>{@code
 * SparkFilters.from(frame, "host").keys(KeyRule.DOMAIN.keys()).skipInvalid().build(1e-6, path);
 * }</pre>
 *
 * <p>A target is a path on any Hadoop file system. That of a build can also be {@code
 * redis[s]://[USER:PASSWORD@]HOST[:PORT]/NAME[?db=N]}. A filter that is there stays until the new
 * one is whole.
 */
public final class FilterJob {
  private final Dataset<?> frame;
  private final Column[] key;
  private final JobOptions options;

  FilterJob(Dataset<?> frame, Column[] key) {
    this(frame, key, new JobOptions(frame.select(key), null, new Metadata(), Set.of()));
  }

  private FilterJob(Dataset<?> frame, Column[] key, JobOptions options) {
    this.frame = frame;
    this.key = key;
    this.options = options;
  }

  /**
   * Sets the keys, such as a screening rule's or seeded ones. Only their id and seed count: no
   * function of yours is called, so keys of your own need a binary column of their encoding.
   *
   * @throws IllegalArgumentException naming the column that does not fit them
   */
  public FilterJob keys(Keys<?> wanted) {
    JobOptions next =
        new JobOptions(options.columns(), wanted, options.metadata(), options.allowed());
    RowKeys unused = next.newKeys();
    return new FilterJob(frame, key, next);
  }

  /** Sets the notes that the filter is stored with. An add also keeps those that it has. */
  public FilterJob metadata(Metadata notes) {
    return with(notes.frozen(), options.allowed());
  }

  /**
   * Leaves out the values that the keys refuse, and logs how many there were. Otherwise the first
   * one fails the job. It still fails if the filter would have no key but for such values.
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
   * Builds a filter to a plan. It has the same bits as a local build of those keys.
   *
   * @throws IllegalArgumentException if the kind cannot be built in pieces, or if the keys take the
   *     filter past both twice its rate and 1e-6; the target then stays as it was
   */
  public FilterStats build(FilterPlan plan, String target) throws IOException {
    return Writes.build(options, plan, target);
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
    return Writes.build(options, variant, rate, target);
  }

  /**
   * Adds the keys to a stored Bloom filter, in one step. If another writer commits meanwhile, the
   * add starts over from that one's filter.
   *
   * @throws IllegalArgumentException if the keys would take the filter past its rate; it then stays
   *     as it was
   */
  public FilterStats add(String target) throws IOException {
    return Writes.add(options, null, target);
  }

  /** Like {@link #add(String)}, but makes a filter to a plan if there is none. */
  public FilterStats add(FilterPlan ifAbsent, String target) throws IOException {
    return Writes.add(options, ifAbsent, target);
  }

  /**
   * Like {@link SparkFilters#unseen(Dataset, String, String, String...)}. The rows of values that
   * {@link #skipInvalid} leaves out are all kept.
   *
   * @param rate the most that an unseen row is dropped, by all the folder's filters together
   */
  public Dataset<Row> unseen(double rate, String folder, String run) throws IOException {
    return new Runs(options, folder, rate).unseen(frame, key, run);
  }

  /** Like {@link SparkFilters#unseen(Dataset, String, long, String...)}, with a rate. */
  public Dataset<Row> unseen(double rate, String folder, long batch) throws IOException {
    return new Runs(options, folder, rate).unseen(frame, key, batch);
  }

  private FilterJob allow(Allowance another) {
    Set<Allowance> more = EnumSet.of(another);
    more.addAll(options.allowed());
    return with(options.metadata(), more);
  }

  private FilterJob with(Metadata notes, Set<Allowance> allowed) {
    return new FilterJob(
        frame, key, new JobOptions(options.columns(), options.keys(), notes, allowed));
  }
}
