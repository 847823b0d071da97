package dev.bloomery.spark;

import static dev.bloomery.spark.SparkFilters.contains;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Collations exist only on Spark 4, so the build runs this class there. */
class CollationCheck extends SparkFixture {
  private final Dataset<Row> rows =
      table("name", "('Anné'), ('ANNÉ'), ('anne'), ('Anné  '), ('Anne\u0301'), ('bob')");

  @ParameterizedTest
  @ValueSource(
      strings = {"UTF8_LCASE", "UNICODE", "de_CI_AI", "UTF8_BINARY_RTRIM", "UNICODE_CI_RTRIM"})
  void aKeyIsEqualWheneverSparkSaysSo(String collation) throws IOException {
    Dataset<Row> collated = collate(collation);
    SparkFilters.build(collated.limit(1), SMALL, path(), "name");

    assertThat(values(collated, contains(path(), "name")))
        .isEqualTo(values(collated, expr("name = 'Anné'")))
        .isEqualTo(values(rows, contains(path(), "name")))
        .filteredOn(Boolean.TRUE::equals)
        .hasSizeGreaterThan(1);
  }

  @Test
  void aRunDropsWhatTheCollationCallsARepeat() throws IOException {
    Dataset<Row> nested = collate("UNICODE_CI_AI").selectExpr("struct(name) AS key");

    assertThat(SparkFilters.unseen(nested.limit(3), path(), "a", "key").count()).isOne();
    assertThat(values(SparkFilters.unseen(nested, path(), "b", "key"), col("key.name")))
        .containsExactlyInAnyOrder("Anné  ", "bob");
  }

  @Test
  void aFilterOfBytesOrOfOtherSortKeysIsRefused() throws IOException {
    for (String id : List.of("bytes/1", "collated/1(UTF8_LCASE)", "collated/1(UNICODE@1.0)")) {
      Files.write(Path.of(path()), local(Keys.encoded(id), List.of()));
      assertThatThrownBy(() -> collate("UNICODE").where(contains(path(), "name")))
          .hasMessageContainingAll("column `name`", id);
    }
    assertThatThrownBy(() -> rows.where(contains(path(), "name")))
        .hasMessageContaining("build the filter again");
  }

  private Dataset<Row> collate(String collation) {
    return rows.selectExpr("collate(name, '" + collation + "') AS name");
  }
}
