package dev.bloomery.spark;

import static dev.bloomery.spark.SparkFilters.contains;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Collations exist only on Spark 4, so the build runs this class there. */
class CollationCheck extends SparkFixture {
  private final Dataset<Row> rows = table("name", "('ANN'), ('bob')");

  @ParameterizedTest
  @ValueSource(strings = {"UTF8_LCASE", "UNICODE_CI", "UNICODE", "UTF8_BINARY_RTRIM"})
  void everyCallRefusesACollatedColumn(String collation) throws IOException {
    Files.write(Path.of(path()), local(Keys.STRING, List.of("ann")));
    Dataset<Row> collated = rows.selectExpr("collate(name, '" + collation + "') AS name");
    Dataset<Row> list = table("name", "('ann')");
    List<ThrowingCallable> calls =
        List.of(
            () -> SparkFilters.build(collated, SMALL, path(), "name"),
            () -> SparkFilters.build(collated, SMALL, path(), "name", "name"),
            () -> collated.where(contains(path(), "name")).count(),
            () -> SparkFilters.lookUpBySegment(collated, path(), "found", "name"),
            () -> SparkFilters.semiJoin(collated, list, path(), "name"),
            () -> SparkFilters.antiJoin(collated, list, path(), "name"),
            () -> SparkFilters.semiJoin(list, collated, path(), "name"));

    for (ThrowingCallable call : calls) {
      assertThatThrownBy(call).hasMessageContainingAll("column `name`", collation, "lower()");
    }
  }

  @Test
  void theAdviceGivesTheRowsOfSparksOwnJoin() throws IOException {
    Dataset<Row> list = table("name", "('Ann')");
    String key = "collate(lower(collate(name, 'UTF8_LCASE')), 'UTF8_BINARY') AS key";
    SparkFilters.build(list.selectExpr(key), SMALL, path(), "key");

    Dataset<Row> keyed = rows.selectExpr("name", key);
    Dataset<Row> in = SparkFilters.semiJoin(keyed, list.selectExpr(key), path(), "key");
    Dataset<Row> found = SparkFilters.lookUpBySegment(keyed, path(), "found", "key").where("found");

    assertThat(values(in, in.col("name"))).containsExactly("ANN");
    assertThat(values(found, found.col("name"))).containsExactly("ANN");
  }
}
