package dev.bloomery.spark;

import dev.bloomery.FilterStats;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.spark.internal.job.Writes;
import dev.bloomery.spark.internal.lookup.FrameLookups;
import dev.bloomery.spark.internal.lookup.SqlFunctions;
import dev.bloomery.spark.internal.store.FilterSet;
import dev.bloomery.spark.internal.store.PayloadChecksum;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/**
 * Drops the rows that were seen before, builds filters from DataFrames, and applies filters to
 * them.
 *
 * <pre>{@code
 * Dataset<Row> fresh = SparkFilters.unseen(events, "s3a://lake/seen", "2026-03-01", "event_id");
 *
 * SparkFilters.build(known, FilterPlan.of(FilterKind.BLOOM, 10_000_000_000L, 0.01), path, "id");
 * Dataset<Row> candidates = events.where(SparkFilters.contains(path, "id"));
 * }</pre>
 *
 * <p>A key is one column or several, of strings, binary values, integers, decimals, booleans,
 * dates, timestamps or structs of those; any other type is an {@link IllegalArgumentException} that
 * names the column. A key with a null column is never stored, and its lookup gives null.
 *
 * <p>The path of a lookup or a join is a file, a folder or a glob. A query uses the filters that
 * were there when it was planned, and an executor that finds one replaced fails. A stream that
 * calls {@link #contains} takes up the new ones at its next micro-batch.
 */
public final class SparkFilters {
  /** The rate of {@link #unseen}: how often it may drop a row that no run has seen. */
  public static final double UNSEEN_RATE = 1e-9;

  private static final String VERIFY_SEGMENTS = "spark.bloomery.verifySegments";

  private SparkFilters() {}

  /**
   * Records a frame's keys as a run, and returns one row for each key that no earlier run has seen,
   * and every row with a null key. A run is earlier if it was first recorded before this one.
   *
   * <p>Running an id again replaces its record and gives the same rows, also after later runs. This
   * call reads the frame twice, and the result reads it again.
   *
   * @param folder where each run gets a filter; the first run makes it
   * @param run any text that names the run, such as the date
   */
  public static Dataset<Row> unseen(Dataset<?> frame, String folder, String run, String... columns)
      throws IOException {
    return from(frame, columns).unseen(UNSEEN_RATE, folder, run);
  }

  /**
   * Like {@link #unseen(Dataset, String, String, String...)}, for a micro-batch in {@code
   * foreachBatch}. Many batches share a filter, and the latest can be run again, as Spark does
   * after a restart. Outside a stream, the number is a run id like any other.
   */
  public static Dataset<Row> unseen(Dataset<?> frame, String folder, long batch, String... columns)
      throws IOException {
    return from(frame, columns).unseen(UNSEEN_RATE, folder, batch);
  }

  /** Short for {@code from(frame, columns).build(plan, target)}. */
  public static FilterStats build(
      Dataset<?> frame, FilterPlan plan, String target, String... columns) throws IOException {
    return from(frame, columns).build(plan, target);
  }

  /** Short for {@code from(frame, columns).build(rate, target)}, which estimates the capacity. */
  public static FilterStats build(Dataset<?> frame, double rate, String target, String... columns)
      throws IOException {
    return from(frame, columns).build(rate, target);
  }

  /** Short for {@code from(frame, columns).add(target)}. */
  public static FilterStats add(Dataset<?> frame, String target, String... columns)
      throws IOException {
    return from(frame, columns).add(target);
  }

  /** Starts a build, an add or a run from the keys in some columns. */
  public static FilterJob from(Dataset<?> frame, String... columns) {
    return new FilterJob(frame, named(columns));
  }

  /**
   * Stores the union of some Bloom filters of one plan, in one step and in the active session.
   *
   * @param sources files, folders or globs, of which the target can be one
   * @throws IllegalArgumentException if the filters differ, or if their union would be past their
   *     rate; the target then stays as it was
   */
  public static FilterStats merge(List<String> sources, String target) throws IOException {
    return Writes.merge(SparkSession.active(), sources, target);
  }

  /**
   * Returns whether any filter at a path may hold each row's key, for use in the active session.
   * Each executor opens a filter once: on its heap if it is small, and otherwise mapped from its
   * disk. A value that the filter's keys refuse gives false.
   */
  public static Column contains(String path, Column... key) {
    return contains(List.of(path), key);
  }

  /** Like {@link #contains(String, Column...)}, for columns by name. */
  public static Column contains(String path, String... columns) {
    return contains(path, named(columns));
  }

  /** Like {@link #contains(String, Column...)}, for several paths. */
  public static Column contains(List<String> paths, Column... key) {
    return SqlFunctions.contains(SparkSession.active(), paths, key);
  }

  /** Like {@link #contains(String, Column...)}, for several paths and for columns by name. */
  public static Column contains(List<String> paths, String... columns) {
    return contains(paths, named(columns));
  }

  /**
   * Returns the false-positive rate of a lookup in all the filters at some paths: the sum of what
   * each promises up to its capacity.
   */
  public static double rate(String... paths) {
    return FilterSet.find(List.of(paths), SparkSession.active()).rate();
  }

  /**
   * Adds the column {@code answer} with what {@link #contains} would give, for a Bloom filter that
   * is too large for one executor. The rows are shuffled to their segments, and a task reads one
   * segment at a time. This call runs a job that verifies the file, unless {@code
   * spark.bloomery.verifySegments} is false.
   */
  public static Dataset<Row> lookUpBySegment(
      Dataset<?> frame, String path, String answer, String... columns) {
    SparkSession session = frame.sparkSession();
    FilterSet filters = FilterSet.find(List.of(path), session);
    if (filters.files().size() > 1) {
      throw new IllegalArgumentException(
          path + " names several filters, and segments are those of one; merge them first");
    }
    Dataset<Row> answered = new FrameLookups(filters, named(columns)).bySegment(frame, answer);
    if (!session.conf().get(VERIFY_SEGMENTS, "true").equalsIgnoreCase("false")) {
      PayloadChecksum.verify(filters.first(), session);
    }
    return answered;
  }

  /**
   * Returns exactly the rows whose key is in a list, and shuffles only those that the list's filter
   * lets through. Both frames have the columns. Values match if they are the same key.
   *
   * @param path a filter of the list; this call reads the list once, and fails if it has a key that
   *     the filter lacks
   */
  public static Dataset<Row> semiJoin(
      Dataset<?> rows, Dataset<?> list, String path, String... columns) {
    return lookups(rows, path, columns).joinCandidates(rows, list, "left_semi");
  }

  /**
   * Returns exactly the rows that {@link #semiJoin} leaves out, those with a null key among them.
   * It reads {@code rows} twice.
   */
  public static Dataset<Row> antiJoin(
      Dataset<?> rows, Dataset<?> list, String path, String... columns) {
    FrameLookups lookups = lookups(rows, path, columns);
    return lookups.absent(rows).union(lookups.joinCandidates(rows, list, "left_anti"));
  }

  private static FrameLookups lookups(Dataset<?> frame, String path, String[] columns) {
    return new FrameLookups(FilterSet.find(List.of(path), frame.sparkSession()), named(columns));
  }

  private static Column[] named(String[] columns) {
    if (columns.length == 0) {
      throw new IllegalArgumentException("name the column of the keys, or several");
    }
    return Stream.of(columns).map(functions::col).toArray(Column[]::new);
  }
}
