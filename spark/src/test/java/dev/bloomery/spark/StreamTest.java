package dev.bloomery.spark;

import static dev.bloomery.spark.SparkFilters.contains;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StreamTest extends SparkFixture {
  private final List<List<Object>> written = new ArrayList<>();
  private volatile boolean sinkIsDown;

  @AfterEach
  void stopStreams() throws TimeoutException {
    for (StreamingQuery query : SPARK.streams().active()) {
      query.stop();
    }
  }

  @Test
  void aBatchThatIsRepeatedAfterARestartGivesTheSameRows() throws Exception {
    StreamingQuery query = start(source(), "checkpoint", this::writeUnseen);
    feed(query, 0, 10);
    feed(query, 5, 15);
    sinkIsDown = true;
    assertThatThrownBy(() -> feed(query, 0, 20)).hasStackTraceContaining("the sink is down");
    sinkIsDown = false;
    StreamingQuery restarted = start(source(), "checkpoint", this::writeUnseen);
    restarted.processAllAvailable();
    feed(restarted, 0, 21);
    restarted.stop();

    assertThat(written)
        .containsExactly(longs(0, 10), longs(10, 15), longs(15, 20), longs(15, 20), longs(20, 21));
    assertThat(seen().toFile().list()).hasSize(2);
    assertThat(SparkFilters.rate(seen().toString())).isLessThan(SparkFilters.UNSEEN_RATE);

    // A new checkpoint counts from 0 again, and reads all the files in that batch.
    feed(start(source(), "another", this::writeUnseen), 0, 22);
    assertThat(written.stream().skip(5).flatMap(List::stream)).containsExactly(21L);
  }

  @Test
  void aFullFilterIsFollowedByAnotherAndAnOldBatchIsRefused() throws IOException {
    SPARK.sparkContext().setLocalProperty("sql.streaming.queryId", "q");
    SPARK.sparkContext().setLocalProperty("streaming.sql.batchId", "0");
    try {
      String seen = seen().toString();
      Dataset<Row> unused = SparkFilters.unseen(range(0, 10), seen, 0, "id");
      unused = SparkFilters.unseen(range(10, 1_050_000), seen, 1, "id");
      unused = SparkFilters.unseen(range(-5, 0), seen, 2, "id");

      Dataset<Row> last = range(-6, 20).union(range(1_049_999, 1_050_000));
      assertThat(ids(SparkFilters.unseen(last, seen, 3, "id"))).containsExactly(-6L);
      assertThat(seen().toFile().list())
          .containsExactlyInAnyOrder("run-q-0.bloom", "run-q-2.bloom", "run-q-3.bloom");
      assertThatThrownBy(() -> SparkFilters.unseen(last, seen, 1, "id"))
          .hasMessageContaining("past batch 1");
    } finally {
      SPARK.sparkContext().setLocalProperty("sql.streaming.queryId", null);
      SPARK.sparkContext().setLocalProperty("streaming.sql.batchId", null);
    }
  }

  @Test
  void aLookupTakesUpARebuiltFilterAtItsNextBatch() throws Exception {
    String filters = "lake:" + seen();
    SparkFilters.build(range(0, 3), SMALL, filters + "/a", "id");
    Dataset<Row> listed = source().where(contains(filters, "id"));
    StreamingQuery query = start(listed, "checkpoint", (batch, id) -> written.add(ids(batch)));

    feed(query, 0, 10);
    SparkFilters.from(range(2, 5), "id").keys(Keys.LONG.withSeed(7)).build(SMALL, filters + "/a");
    assertThat(range(0, 10).where(contains(filters, "id")).count()).isEqualTo(3);
    feed(query, 0, 11);
    SparkFilters.from(range(5, 7), "id").keys(Keys.LONG.withSeed(7)).build(SMALL, filters + "/b");
    feed(query, 0, 12);

    assertThat(written).containsExactly(longs(0, 3), longs(2, 5), longs(2, 7));
    assertThatThrownBy(() -> SparkFilters.unseen(listed, path(), "a", "id"))
        .hasMessageContaining("foreachBatch");
  }

  private void writeUnseen(Dataset<Row> batch, Long id) throws IOException {
    written.add(ids(SparkFilters.unseen(batch, seen().toString(), id, "id")));
    if (sinkIsDown) {
      throw new IOException("the sink is down");
    }
  }

  private Dataset<Row> source() throws IOException {
    Path events = Files.createDirectories(folder.resolve("events"));
    return SPARK.readStream().schema("id BIGINT").csv(events.toString());
  }

  private StreamingQuery start(
      Dataset<Row> rows, String checkpoint, VoidFunction2<Dataset<Row>, Long> sink)
      throws TimeoutException {
    // The writer's own option() has another signature in Spark 4.
    SPARK.conf().set("spark.sql.streaming.checkpointLocation", folder.toString());
    return rows.writeStream().queryName(checkpoint).foreachBatch(sink).start();
  }

  private void feed(StreamingQuery query, long from, long to) throws IOException {
    Path draft =
        Files.write(
            folder.resolve("draft"), longs(from, to).stream().map(Object::toString).toList());
    Files.move(draft, folder.resolve("events/" + to + ".csv"));
    query.processAllAvailable();
  }

  private Path seen() {
    return folder.resolve("seen");
  }
}
