package dev.bloomery.spark.programs;

import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.filters.Filters;
import dev.bloomery.spark.BloomeryExtensions;
import dev.bloomery.spark.SparkFilters;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Finds the logins of leaked accounts, and shuffles few of the other logins to do it. */
public final class Example {
  private Example() {}

  /** Runs on a local Spark. */
  public static void main(String[] args) throws IOException {
    SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.sql.extensions", BloomeryExtensions.class.getName())
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .getOrCreate();
    Path file = Files.createTempFile("leaked", ".bloom");
    try {
      run(spark, file, System.out);
    } finally {
      Files.delete(file);
      spark.stop();
    }
  }

  /** Builds the filter in a file, and then uses it in three ways. */
  public static void run(SparkSession spark, Path file, PrintStream out) throws IOException {
    Dataset<Row> leaked = spark.sql("SELECT 'user' || id * 50 AS account FROM range(20000)");
    Dataset<Row> logins = spark.sql("SELECT 'user' || id AS account FROM range(1000000)");
    String path = file.toString();

    FilterStats stats = SparkFilters.build(leaked, 0.01, path, "account");
    out.println("room for " + stats.capacity() + " accounts in " + Files.size(file) + " bytes");

    logins.createOrReplaceTempView("logins");
    String query = "SELECT * FROM logins WHERE bloomery_contains(?, account)";
    out.println("logins that may be leaked: " + spark.sql(query, new Object[] {path}).count());

    long exact = SparkFilters.semiJoin(logins, leaked, path, "account").count();
    out.println("logins that are leaked: " + exact);

    boolean found = Filters.load(file, Keys.STRING).mightContain("user50");
    out.println("user50, asked without Spark: " + found);
  }
}
