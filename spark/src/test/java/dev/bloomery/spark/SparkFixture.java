package dev.bloomery.spark;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.Filters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.io.TempDir;

/** One local Spark for all the tests, which tries a task twice and never falls back from code. */
abstract class SparkFixture {
  static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2,2]")
          .config("spark.ui.enabled", "false")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.sql.extensions", BloomeryExtensions.class.getName())
          .config("spark.sql.shuffle.partitions", "3")
          .config("spark.sql.warehouse.dir", "target/warehouse")
          .config("spark.sql.codegen.fallback", "false")
          .config("spark.sql.codegen.factoryMode", "CODEGEN_ONLY")
          .config("spark.hadoop.fs.lake.impl", Lake.class.getName())
          .config("spark.hadoop.fs.bucket.impl", Lake.Bucket.class.getName())
          .getOrCreate();

  /** Merged from whole copies. */
  static final FilterPlan SMALL = FilterPlan.of(FilterKind.BLOOM, 10_000, 1e-9);

  /** Filled by segment, from any input of seven partitions or more. */
  static final FilterPlan LARGE = FilterPlan.of(FilterKind.BLOOM, 3_000_000, 0.01);

  @TempDir Path folder;

  String path() {
    return folder.resolve("a filter's.bloom").toString();
  }

  byte[] saved() throws IOException {
    return Files.readAllBytes(Path.of(path()));
  }

  static Dataset<Row> range(long from, long to) {
    return SPARK.range(from, to, 1, 7).toDF();
  }

  /** Returns rows that are written as SQL, and that Spark cannot work out on the driver. */
  static Dataset<Row> table(String columns, String rows) {
    return SPARK.sql("SELECT * FROM VALUES " + rows + " AS t(" + columns + ")").coalesce(1);
  }

  static List<Object> values(Dataset<?> frame, Column column) {
    return frame.select(column).collectAsList().stream().map(row -> row.get(0)).toList();
  }

  /** Returns the column id, sorted. */
  static List<Object> ids(Dataset<?> frame) {
    return values(frame, frame.col("id")).stream().sorted().toList();
  }

  static List<Object> longs(long from, long to) {
    return LongStream.range(from, to).<Object>mapToObj(id -> id).toList();
  }

  static byte[] local(FilterPlan plan, long from, long to) {
    LongStream hashes = LongStream.range(from, to).map(Keys.LONG::hashLong);
    return Filters.toBytes(Filters.buildFromHashes(Keys.LONG, plan, hashes));
  }

  static <K> byte[] local(Keys<K> keys, List<K> members) {
    return Filters.toBytes(Filters.build(keys, SMALL, members));
  }
}
