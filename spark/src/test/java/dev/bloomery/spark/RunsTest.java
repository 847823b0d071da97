package dev.bloomery.spark;

import static dev.bloomery.spark.SparkFilters.contains;
import static dev.bloomery.spark.SparkFilters.unseen;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.screening.KeyRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunsTest extends SparkFixture {
  @ParameterizedTest
  @ValueSource(strings = {"", "bucket:"})
  void aRunDropsWhatEarlierRunsSawAndGivesTheSameRowsAgain(String scheme) throws IOException {
    String seen = scheme + seen();

    assertThat(ids(unseen(range(0, 10), seen, "day 2", "id"))).isEqualTo(longs(0, 10));
    assertThat(ids(unseen(range(5, 20), seen, "day 3", "id"))).isEqualTo(longs(10, 20));
    byte[] recorded = Files.readAllBytes(seen().resolve("run-day+3.bloom"));
    assertThat(ids(unseen(range(15, 25), seen, "day 1", "id"))).isEqualTo(longs(20, 25));

    assertThat(ids(unseen(range(0, 10), seen, "day 2", "id"))).isEqualTo(longs(0, 10));
    assertThat(ids(unseen(range(5, 20), seen, "day 3", "id"))).isEqualTo(longs(10, 20));
    assertThat(seen().resolve("run-day+3.bloom")).hasBinaryContent(recorded);
    assertThat(seen().toFile().list()).hasSize(3);
  }

  @Test
  void repeatsGoWhateverTheOrderAndNullKeysStay() throws IOException {
    Dataset<Row> rows =
        range(0, 60).selectExpr("nullif(id % 6, 5) AS id", "map('n', id) AS n", "'same' AS n");

    Dataset<Row> first = unseen(rows, seen().toString(), "a", "id");
    List<Row> kept = first.collectAsList();

    assertThat(first.columns()).containsExactly("id", "n", "n");
    assertThat(kept).extracting(row -> row.get(0)).hasSize(15).containsOnlyOnce(0L, 1L, 2L, 3L, 4L);
    assertThat(unseen(rows.repartition(2), seen().toString(), "a", "id").collectAsList())
        .containsExactlyInAnyOrderElementsOf(kept);
    assertThat(values(unseen(rows, seen().toString(), "b", "id"), col("id")))
        .hasSize(10)
        .containsOnlyNulls();
    assertThat(SPARK.sql("SHOW FUNCTIONS LIKE '*bloomery*'").count()).isOne();
  }

  @Test
  void allRunsTogetherKeepTheRateAndDeletedOnesAreForgotten() throws IOException {
    for (int day = 0; day < 5; day++) {
      Dataset<Row> unused =
          SparkFilters.from(range(day * 1000L, day * 1000L + 1000).coalesce(1), "id")
              .unseen(0.1, seen().toString(), day);
    }
    double rate = SparkFilters.rate(seen().toString());
    long dropped = range(-200_000, 0).where(contains(seen().toString(), "id")).count();

    assertThat(rate).isBetween(0.01, 0.1);
    assertThat((double) dropped).isBetween(1000.0, 200_000 * rate + 4 * Math.sqrt(200_000 * rate));
    assertThatThrownBy(() -> unseen(range(0, 10), seen().toString(), "strict", "id"))
        .hasMessageContainingAll("passes 1.00e-09", "higher rate");

    Files.delete(seen().resolve("run-0.bloom"));
    assertThat(SparkFilters.from(range(0, 2000), "id").unseen(0.1, seen().toString(), 5).count())
        .isBetween(950L, 1000L);
  }

  @Test
  void runsAtTheSameTimeGiveEachKeyOnce() throws Exception {
    List<FutureTask<List<Object>>> runs = new ArrayList<>();
    for (String run : List.of("a", "b", "c")) {
      runs.add(new FutureTask<>(() -> ids(unseen(range(0, 50), seen().toString(), run, "id"))));
      new Thread(runs.get(runs.size() - 1)).start();
    }
    List<Object> all = new ArrayList<>();
    for (FutureTask<List<Object>> run : runs) {
      all.addAll(run.get());
    }

    assertThat(all).isEqualTo(longs(0, 50));
  }

  @Test
  void aRunIdStaysTextAndHistoryCountsAsEarlier() throws IOException {
    SparkFilters.build(range(0, 5), 1e-12, seen() + "/history.bloom", "id");

    assertThat(ids(unseen(range(0, 8), seen().toString(), "../*:ä", "id"))).isEqualTo(longs(5, 8));
    assertThat(seen().toFile().list())
        .containsExactlyInAnyOrder("history.bloom", "run-..%2F%2A%3A%C3%A4.bloom");
  }

  @Test
  void spellingsOfOneKeyAreRepeatsAndInvalidValuesStay() throws IOException {
    Dataset<Row> hosts = table("id", "('a.example'), ('A.Example.'), ('no host'), ('no host')");
    FilterJob job = SparkFilters.from(hosts, "id").keys(KeyRule.DOMAIN.keys()).skipInvalid();

    assertThat(job.unseen(1e-9, seen().toString(), "a").count()).isEqualTo(3);
    assertThat(ids(job.unseen(1e-9, seen().toString(), "b"))).containsExactly("no host", "no host");
  }

  @Test
  void aRefusedRunRecordsNothing() throws IOException {
    String seen = seen().toString();
    Dataset<Row> unused = unseen(range(0, 5), seen, "a", "id");
    Dataset<Row> text = table("id", "('a.example')");

    assertThatThrownBy(() -> unseen(range(0, 0), seen, "a", "id")).hasMessageContaining("no key");
    assertThatThrownBy(() -> unseen(text, seen, "b", "id")).hasMessageContaining("`id` is STRING");
    assertThatThrownBy(() -> unseen(text, seen, " ", "id")).hasMessageContaining("id is empty");
    assertThatThrownBy(() -> unseen(text, seen + "/run-a.bloom", "b", "id"))
        .hasMessageContaining("name a folder");
    FilterJob listed = SparkFilters.from(text, "id").keys(BlocklistRule.DOMAIN.keys());
    assertThatThrownBy(() -> listed.unseen(0.1, path(), "b")).hasMessageContaining("blocklist");

    assertThat(seen().toFile().list()).containsExactly("run-a.bloom");
    assertThat(ids(unseen(range(0, 6), seen, "c", "id"))).containsExactly(5L);
  }

  private Path seen() {
    return folder.resolve("seen");
  }
}
