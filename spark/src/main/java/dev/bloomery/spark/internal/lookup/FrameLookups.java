package dev.bloomery.spark.internal.lookup;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.negate;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.spark_partition_id;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;

import dev.bloomery.spark.internal.store.FilterSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/**
 * The queries that are made of several lookups, all in the same filters and of the same columns.
 */
public final class FrameLookups {
  private static final String FOUND = "__bloomery_found";
  private static final String KEY = "__bloomery_key";
  private static final String LISTED = "__bloomery_listed";
  private static final String SEGMENT = "__bloomery_segment";
  private static final String RANK = "__bloomery_rank";

  private final FilterSet filters;
  private final Column[] columns;

  /** Takes the filters, and the columns of the key. */
  public FrameLookups(FilterSet filters, Column... columns) {
    this.filters = filters;
    this.columns = columns.clone();
  }

  /** Shuffles rows to their segments, and adds a column of the answers. */
  public Dataset<Row> bySegment(Dataset<?> frame, String answer) {
    // Rows with no key are spread out, since there may be very many.
    Dataset<Row> sorted =
        ask(frame, LookupFunction.SEGMENT, SEGMENT)
            .withColumn(SEGMENT, coalesce(col(SEGMENT), negate(spark_partition_id())))
            .repartition(col(SEGMENT))
            .sortWithinPartitions(col(SEGMENT));
    return ask(sorted, LookupFunction.SEGMENT_CONTAINS, answer).drop(SEGMENT);
  }

  /** Returns the rows that no filter holds, and those with a null key. */
  public Dataset<Row> absent(Dataset<?> rows) {
    return ask(rows, LookupFunction.CONTAINS, FOUND)
        .where(not(coalesce(col(FOUND), lit(false))))
        .drop(FOUND);
  }

  /** Joins the rows that pass the filters with a list, after checking that they hold all of it. */
  public Dataset<Row> joinCandidates(Dataset<?> rows, Dataset<?> list, String joinType) {
    for (Column column : columns) {
      requireSamePadding(rows, list, column);
    }
    Column outdated =
        lit(filters + " lacks a key of the list, so the join would be wrong; rebuild it");
    Column key = col(KEY);
    Dataset<Row> listed =
        answered(list)
            .select(
                when(key.isNotNull().and(not(col(FOUND))), raise_error(outdated))
                    .otherwise(key)
                    .as(LISTED));
    Dataset<Row> joined =
        answered(rows).where(col(FOUND)).join(listed, key.equalTo(col(LISTED)), joinType);
    // The join may never read the list, as when no row passes the filter, so a job of its own does.
    Row unused = listed.select(count(LISTED)).head();
    return joined.drop(KEY, FOUND);
  }

  /**
   * Returns one row for each key, and all the rows that have none. A hash of the whole row picks
   * it, so that the choice does not depend on the order in which rows arrive.
   */
  public Dataset<Row> distinct(Dataset<?> rows) {
    // A frame may have two columns of one name, so they go by their positions meanwhile.
    StructField[] fields = rows.schema().fields();
    String[] positions =
        IntStream.rangeClosed(0, fields.length)
            .mapToObj(i -> i < fields.length ? "_" + i : KEY)
            .toArray(String[]::new);
    List<Column> hashed = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      hashed.add(hashable(col(positions[i]), fields[i].dataType()));
      hashed.add(col(positions[i]).isNull());
    }
    Column hash = xxhash64(hashed.toArray(Column[]::new));
    Column keyless = col(KEY).isNull();
    // Rows with no key are spread out, since there may be very many.
    Column rank =
        row_number().over(Window.partitionBy(col(KEY), when(keyless, hash)).orderBy(hash));
    return ask(rows, LookupFunction.KEY, KEY)
        .toDF(positions)
        .withColumn(RANK, rank)
        .where(keyless.or(col(RANK).equalTo(1)))
        .drop(KEY, RANK)
        .toDF(rows.columns());
  }

  /** Spark hashes no maps or variants, and may hash strings alike that differ in their bytes. */
  private static Column hashable(Column column, DataType type) {
    return type instanceof NumericType || type instanceof DatetimeType || type instanceof BinaryType
        ? column
        : column.cast("string").cast("binary");
  }

  /** Spark's own join pads the shorter of two CHAR columns, which a filter cannot. */
  private static void requireSamePadding(Dataset<?> rows, Dataset<?> list, Column column) {
    String ours = declaredType(rows, column);
    String theirs = declaredType(list, column);
    if (ours.startsWith("char(") && theirs.startsWith("char(") && !ours.equals(theirs)) {
      throw new IllegalArgumentException(
          "column `%s` is %s in the rows and %s in the list; rtrim both, and build from that"
              .formatted(column, ours, theirs));
    }
  }

  private static String declaredType(Dataset<?> frame, Column column) {
    StructField field = frame.select(column).schema().fields()[0];
    return CharVarcharUtils.getRawType(field.metadata()).getOrElse(field::dataType).typeName();
  }

  private Dataset<Row> answered(Dataset<?> frame) {
    return ask(ask(frame, LookupFunction.KEY, KEY), LookupFunction.CONTAINS, FOUND);
  }

  private Dataset<Row> ask(Dataset<?> frame, LookupFunction question, String answer) {
    return SqlFunctions.withAnswer(frame, answer, question, filters, columns);
  }
}
