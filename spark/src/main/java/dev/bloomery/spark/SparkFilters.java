package dev.bloomery.spark;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.negate;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.spark_partition_id;
import static org.apache.spark.sql.functions.when;

import dev.bloomery.FilterStats;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.spark.internal.lookup.LookupFunction;
import dev.bloomery.spark.internal.lookup.SqlFunctions;
import dev.bloomery.spark.internal.store.FilterFile;
import dev.bloomery.spark.internal.store.PayloadChecksum;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;

/**
 * Builds filters from DataFrames, and applies them to DataFrames.
 *
 * <pre>{@code
 * SparkFilters.build(known, FilterPlan.of(FilterKind.BLOOM, 10_000_000_000L, 0.01), path, "id");
 * Dataset<Row> candidates = events.where(SparkFilters.contains(path, "id"));
 * }</pre>
 *
 * <p>A key is one column or several, of strings, binary values or integers of any width; any other
 * type, or a collation, is an {@link IllegalArgumentException} that names the column. A key with a
 * null in it is never stored, and its lookup gives null.
 *
 * <p>A query uses the filter that was at its path when it was planned. If that has been replaced,
 * an executor that does not already hold it fails.
 */
public final class SparkFilters {
  private static final String SEGMENT = "__bloomery_segment";
  private static final String VERIFY_SEGMENTS = "spark.bloomery.verifySegments";
  private static final String KEY = "__bloomery_key";

  private SparkFilters() {}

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

  /** Starts a build from the keys in some columns. */
  public static FilterJob from(Dataset<?> frame, String... columns) {
    return new FilterJob(frame.select(named(columns)));
  }

  /**
   * Returns whether the filter in a file may hold each row's key, for use in the active session.
   * Each executor opens the filter once: on its heap if it is small, and otherwise mapped from its
   * disk. A value that the filter's keys refuse gives false.
   */
  public static Column contains(String path, Column... key) {
    return SqlFunctions.call(SparkSession.active(), LookupFunction.CONTAINS, path, key);
  }

  /** Like {@link #contains(String, Column...)}, for columns by name. */
  public static Column contains(String path, String... columns) {
    return contains(path, named(columns));
  }

  /**
   * Adds the column {@code answer} with what {@link #contains} would give, for a Bloom filter that
   * is too large for one executor. The rows are shuffled to their segments, and a task reads one
   * segment at a time. This call runs a job that verifies the file, unless {@code
   * spark.bloomery.verifySegments} is false.
   */
  public static Dataset<Row> lookUpBySegment(
      Dataset<?> frame, String path, String answer, String... columns) {
    // Rows with no key are spread out, since there may be very many.
    Column segment =
        coalesce(ask(frame, LookupFunction.SEGMENT, path, columns), negate(spark_partition_id()));
    Dataset<Row> answered =
        frame
            .withColumn(SEGMENT, segment)
            .repartition(functions.col(SEGMENT))
            .sortWithinPartitions(functions.col(SEGMENT))
            .withColumn(answer, ask(frame, LookupFunction.SEGMENT_CONTAINS, path, columns))
            .drop(SEGMENT);
    // This comes last: should it meet a newer filter than the query has, the query fails anyway.
    SparkSession session = frame.sparkSession();
    if (!session.conf().get(VERIFY_SEGMENTS, "true").equalsIgnoreCase("false")) {
      PayloadChecksum.verify(FilterFile.inspect(path, session), session);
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
    return joinCandidates(rows, list, path, columns, "left_semi");
  }

  /**
   * Returns exactly the rows that {@link #semiJoin} leaves out, those with a null key among them.
   * It reads {@code rows} twice.
   */
  public static Dataset<Row> antiJoin(
      Dataset<?> rows, Dataset<?> list, String path, String... columns) {
    Column candidate = ask(rows, LookupFunction.CONTAINS, path, columns);
    return rows.toDF()
        .where(not(coalesce(candidate, lit(false))))
        .union(joinCandidates(rows, list, path, columns, "left_anti"));
  }

  private static Dataset<Row> joinCandidates(
      Dataset<?> rows, Dataset<?> list, String path, String[] columns, String joinType) {
    for (String column : columns) {
      requireSamePadding(rows, list, column);
    }
    Column key = ask(rows, LookupFunction.KEY, path, columns);
    Column contains = ask(rows, LookupFunction.CONTAINS, path, columns);
    Column outdated =
        lit(path + " lacks a key of the list, so the join would be wrong; rebuild it");
    Dataset<Row> listed =
        list.select(
            when(key.isNotNull().and(not(contains)), raise_error(outdated)).otherwise(key).as(KEY));
    Dataset<Row> joined =
        rows.where(contains).join(listed, key.equalTo(functions.col(KEY)), joinType);
    // The join may never read the list, as when no row passes the filter, so a job of its own does.
    Row unused = listed.select(functions.count(KEY)).head();
    return joined;
  }

  /** Spark's own join pads the shorter of two CHAR columns, which a filter cannot. */
  private static void requireSamePadding(Dataset<?> rows, Dataset<?> list, String column) {
    String ours = declaredType(rows, column);
    String theirs = declaredType(list, column);
    if (ours.startsWith("char(") && theirs.startsWith("char(") && !ours.equals(theirs)) {
      throw new IllegalArgumentException(
          "column `%s` is %s in the rows and %s in the list; rtrim both, and build from that"
              .formatted(column, ours, theirs));
    }
  }

  private static String declaredType(Dataset<?> frame, String column) {
    StructField field = frame.select(functions.col(column)).schema().fields()[0];
    return CharVarcharUtils.getRawType(field.metadata()).getOrElse(field::dataType).typeName();
  }

  private static Column ask(
      Dataset<?> frame, LookupFunction question, String path, String[] columns) {
    return SqlFunctions.call(frame.sparkSession(), question, path, named(columns));
  }

  private static Column[] named(String[] columns) {
    if (columns.length == 0) {
      throw new IllegalArgumentException("name the column of the keys, or several");
    }
    return Stream.of(columns).map(functions::col).toArray(Column[]::new);
  }
}
