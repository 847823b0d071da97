package dev.bloomery.spark;

import static dev.bloomery.spark.SparkFilters.contains;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys of Spark's own types. */
class TypesTest extends SparkFixture {
  /** The first of the values is equal to the stored one by Spark's own =, and the other is not. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          DATE'1969-03-01' | TIMESTAMP_NTZ'1969-03-01 00:00' | TIMESTAMP_NTZ'1969-03-01 00:01'
          true | true | false
          -1.50 | CAST(-1.5 AS DECIMAL(38, 20)) | -15
          CAST(100 AS DECIMAL(30, 5)) | 100 | 1
          CAST(0 AS DECIMAL(30, 5)) | 0.00 | 0.01
          12345678901234567890123.10 | 12345678901234567890123.1 | 12345678901234567890123.2
          7 | 7.00 | 7.01
          struct(1, string(NULL), struct(2Y)) | struct(1L, string(NULL), struct(2)) | struct(1L, '', struct(2))
          """)
  void aKeyIsEqualWheneverSparkSaysSo(String stored, String equal, String other)
      throws IOException {
    SparkFilters.build(table("k, n", "(" + stored + ", 0)"), SMALL, path(), "k");
    Dataset<Row> rows = table("k, n", "(" + equal + ", 0), (" + other + ", 0), (NULL, 0)");

    assertThat(values(rows, contains(path(), "k")))
        .isEqualTo(values(rows.selectExpr("k = " + stored + " AS same"), col("same")))
        .containsExactly(true, false, null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          DATE'1970-01-02'                    | datetime/1 | 0060d71d14000000
          TIMESTAMP'1970-01-01 01:00:01+01:00' | instant/1 | 40420f0000000000
          true                                | boolean/1  | 01
          -2.50                               | decimal/1  | e7ffffffffffffffffffffffffffffff01
          struct('a', int(NULL)) | struct/1(bytes/1,long/1) | 0100000061ffffffff
          """)
  void storedKeysKeepTheirBytes(String value, String id, String hex) throws IOException {
    SparkFilters.build(SPARK.sql("SELECT " + value + " AS k"), SMALL, path(), "k");

    assertThat(saved()).isEqualTo(local(Keys.encoded(id), List.of(HexFormat.of().parseHex(hex))));
  }

  @Test
  void aTimestampIsTheSameKeyInEveryTimeZone() throws IOException {
    String events = "SELECT timestamp_seconds(id * 3600) AS at, id / 8.0 AS d, id FROM range(1000)";
    SparkFilters.build(SPARK.sql(events), SMALL, path(), "at", "d", "id");

    SPARK.conf().set("spark.sql.session.timeZone", "Asia/Kathmandu");
    try {
      Dataset<Row> rows = SPARK.sql(events);
      assertThat(SparkFilters.semiJoin(rows, rows, path(), "at", "d", "id").count())
          .isEqualTo(1000);
      assertThatThrownBy(
              () -> rows.where(contains(path(), col("at").cast("date"), col("d"), col("id"))))
          .hasMessageContaining("depends on the time zone");
    } finally {
      SPARK.conf().unset("spark.sql.session.timeZone");
    }
  }

  @Test
  void aStructStandsForTheColumnsOfACompositeKey() throws IOException {
    Dataset<Row> rows = table("a, b", "(1, 'x'), (2, 'x')");
    SparkFilters.build(rows.limit(1), SMALL, path(), "a", "b");

    assertThat(values(rows.selectExpr("struct(a, b) AS k"), contains(path(), "k")))
        .containsExactly(true, false);
    assertThatThrownBy(
            () -> SparkFilters.build(rows.selectExpr("struct(1.5D AS x) AS k"), SMALL, path(), "k"))
        .hasMessageContaining("column `k.x` is DOUBLE");
  }
}
