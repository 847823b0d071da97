package dev.bloomery.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.Filters;
import dev.bloomery.redis.internal.RedisAddress;
import dev.bloomery.redis.internal.RedisConnection;
import dev.bloomery.redis.testing.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BuildTest extends SparkFixture {
  private static final AtomicInteger FAILURES = new AtomicInteger();

  static List<FilterPlan> plans() {
    return List.of(
        SMALL,
        LARGE,
        FilterPlan.of(BloomPlan.of(8_000_000, 1e-9)),
        FilterPlan.of(BloomPlan.classic(3_000_000, 0.01)),
        FilterPlan.of(BloomPlan.exact(1001, 3)),
        FilterPlan.of(BloomPlan.exact(20_000_001, 3, 1000)),
        FilterPlan.of(FilterKind.RIBBON, 1, 0.001));
  }

  @ParameterizedTest
  @MethodSource("plans")
  void hasTheBytesOfALocalBuild(FilterPlan plan) throws IOException {
    FilterStats stats =
        SparkFilters.from(range(-50_000, 50_000), "id").overfill().build(plan, path());

    assertThat(saved()).isEqualTo(local(plan, -50_000, 50_000));
    assertThat(stats.estimatedKeys())
        .isEqualTo(Filters.fromBytes(saved(), Keys.LONG).stats().estimatedKeys());
    assertThat(SPARK.sparkContext().getPersistentRDDs().isEmpty()).isTrue();
  }

  @Test
  void buildsManyPartsFromRepeatedKeys() throws IOException {
    FilterPlan plan = FilterPlan.of(FilterKind.RIBBON, 1, 0.1);
    Dataset<Row> repeats = range(0, 3_100_000).selectExpr("id % 2400000 AS id");

    assertThat(SparkFilters.build(repeats, plan, path(), "id").capacity()).isEqualTo(2_400_000);
    assertThat(saved()).isEqualTo(local(plan, 0, 2_400_000));
  }

  @Test
  void buildsFromNoRows() throws IOException {
    for (FilterPlan plan : List.of(SMALL, plans().get(2), plans().get(6))) {
      SparkFilters.build(range(0, 10).where("false"), plan, path(), "id");
      assertThat(saved()).isEqualTo(local(plan, 0, 0));
    }
  }

  @Test
  void estimatesTheCapacityFromDistinctKeys() throws IOException {
    Dataset<Row> repeats = range(0, 600_000).selectExpr("id % 200000 AS id");

    FilterStats stats = SparkFilters.build(repeats, 0.01, path(), "id");

    assertThat(stats.capacity()).isBetween(200_000L, 210_000L);
    assertThat(saved())
        .isEqualTo(local(FilterPlan.of(FilterKind.BLOOM, stats.capacity(), 0.01), 0, 200_000));
  }

  @Test
  void overfillsOnRequestAndKeepsTheSeedAndNotes() throws IOException {
    FilterStats stats =
        SparkFilters.from(range(0, 20_000), "id")
            .overfill()
            .keys(Keys.LONG.withSeed(7))
            .metadata(Metadata.of(Map.of("source", "lake")))
            .build(SMALL, path());

    NativeFilter<Long> filter = Filters.fromBytes(saved(), Keys.LONG.withSeed(7));
    assertThat(stats.overCapacity()).isTrue();
    assertThat(filter.mightContain(19_999L)).isTrue();
    assertThat(filter.metadata().get("source")).contains("lake");
  }

  @Test
  void refusesToGoPastTwiceTheRateOrOneInAMillion() throws IOException {
    FilterPlan plan = FilterPlan.of(FilterKind.BLOOM, 10_000, 0.01);
    assertThat(SparkFilters.build(range(0, 12_000), SMALL, path(), "id").currentRate())
        .isBetween(2e-9, 1e-6);
    assertThat(SparkFilters.build(range(0, 11_000), plan, path(), "id").currentRate())
        .isBetween(0.01, 0.02);

    assertThatThrownBy(() -> SparkFilters.build(range(0, 13_000), plan, path(), "id"))
        .hasMessageContainingAll("a plan for 10000", "overfill()");
    assertThat(saved()).isEqualTo(local(plan, 0, 11_000));
  }

  @Test
  void noRowsEmptyAFilterOnlyOnRequest() throws IOException {
    FilterJob nothing = SparkFilters.from(range(0, 0), "id");
    for (FilterPlan old : List.of(SMALL, plans().get(6))) {
      Files.write(Path.of(path()), local(old, 0, 1));
      assertThatThrownBy(() -> nothing.build(SMALL, path())).hasMessageContaining("allowEmpty()");
      assertThat(saved()).isEqualTo(local(old, 0, 1));
    }

    nothing.allowEmpty().build(SMALL, path());
    assertThat(saved()).isEqualTo(local(SMALL, 0, 0));
  }

  @Test
  void aFailedRenameKeepsTheOldFilter() throws IOException {
    Files.write(Path.of(path()), local(SMALL, 0, 10));
    FilterJob job = SparkFilters.from(range(0, 20), "id");
    try {
      Lake.stuck = from -> from.getName().endsWith(".saving");
      assertThatThrownBy(() -> job.build(SMALL, "lake:" + path()))
          .hasMessageContaining("cannot rename");
      assertThat(saved()).isEqualTo(local(SMALL, 0, 10));
      assertThat(folder.toFile().list()).hasSize(1);

      Lake.stuck = from -> from.getName().startsWith(".bloomery");
      String message = catchThrowable(() -> job.build(SMALL, "lake:" + path())).getMessage();
      assertThat(Path.of(message.replaceFirst(".*the old filter is now lake:", "")))
          .hasBinaryContent(local(SMALL, 0, 10));
    } finally {
      Lake.stuck = from -> false;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "lake:"})
  void aFileWithASeedIsForItsOwnerAlone(String scheme) throws IOException {
    FilterJob job = SparkFilters.from(range(0, 20), "id").keys(Keys.LONG.withSeed(7));
    for (FilterPlan plan : List.of(SMALL, plans().get(6))) {
      job.build(plan, scheme + path());
      assertThat(Files.getPosixFilePermissions(Path.of(path())))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
      Files.delete(Path.of(path()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"lake://ann:hunter2@/f", "lake://hunter2@/f", "lake://ann:hunter2/x@/f"})
  void aLoginInAPathIsRefusedUnseen(String name) {
    for (Throwable refusal :
        List.of(
            catchThrowable(() -> SparkFilters.build(range(0, 1), SMALL, name, "id")),
            catchThrowable(() -> SparkFilters.contains(name, "id")))) {
      assertThat(refusal)
          .hasMessageContaining("login")
          .hasMessageNotContaining("hunter2")
          .hasNoCause();
    }
  }

  @Test
  void aFolderMayHaveAnAtSign() throws IOException {
    Path file = folder.resolve("ann@example.org/ids.bloom");
    SparkFilters.build(range(0, 20), SMALL, "lake://" + file, "id");
    assertThat(file).hasBinaryContent(local(SMALL, 0, 20));
  }

  @Test
  void aRetriedTaskChangesNothing() throws IOException {
    FAILURES.set(0);
    SparkFilters.build(failing(1), LARGE, path(), "id");

    assertThat(FAILURES).hasValue(7);
    assertThat(saved()).isEqualTo(local(LARGE, 0, 70_000));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "lake:", "bucket:"})
  void replacesAFileOnlyByAWholeOne(String scheme) throws IOException {
    Files.write(Path.of(path()), local(SMALL, 0, 10));

    assertThatThrownBy(() -> SparkFilters.build(failing(2), LARGE, scheme + path(), "id"))
        .hasStackTraceContaining("a bad row");
    if (!scheme.isEmpty()) {
      Lake.full = true;
      try {
        assertThatThrownBy(() -> SparkFilters.build(range(0, 20), SMALL, scheme + path(), "id"))
            .hasMessage("the lake is full");
      } finally {
        Lake.full = false;
      }
    }
    assertThat(saved()).isEqualTo(local(SMALL, 0, 10));

    SparkFilters.build(range(0, 20), SMALL, scheme + path(), "id");
    assertThat(saved()).isEqualTo(local(SMALL, 0, 20));
    assertThat(folder).isDirectoryNotContaining("glob:**.saving");
  }

  @Test
  void swapsAFilterIntoRedis() throws IOException {
    try (RedisServer server = RedisServer.start("--requirepass", "secret")) {
      String url = "redis://:secret@127.0.0.1:" + server.port() + "/ids";
      RedisAddress address = RedisAddress.parse(url, name -> Optional.empty());
      try (RedisConnection redis = new RedisConnection(address, "")) {
        SparkFilters.build(range(0, 10), SMALL, url, "id");
        assertThatThrownBy(() -> SparkFilters.build(failing(2), LARGE, url, "id"))
            .hasStackTraceContaining("a bad row");
        assertThat(Filters.toBytes(redis.filters().open("ids"))).isEqualTo(local(SMALL, 0, 10));

        assertThatThrownBy(() -> SparkFilters.build(range(0, 0), SMALL, url, "id"))
            .hasMessageContaining("has no key")
            .hasMessageNotContaining("secret");

        SparkFilters.build(range(0, 70_000), LARGE, url.replace("redis:", "valkey:"), "id");
        assertThat(Filters.toBytes(redis.filters().open("ids"))).isEqualTo(local(LARGE, 0, 70_000));
      }
      assertThatThrownBy(
              () -> SparkFilters.build(failing(2), SMALL, url.replace("secret", "guess"), "id"))
          .hasMessageContaining("refused the login")
          .hasMessageNotContaining("guess");
      assertThatThrownBy(() -> SparkFilters.build(failing(2), plans().get(6), url, "id"))
          .hasMessageContaining("cannot be kept in Redis");
    }
  }

  @Test
  void refusesABadRequestBeforeAnyRowIsRead() throws IOException {
    Dataset<Row> rows = failing(2);
    FilterPlan cuckoo = FilterPlan.of(FilterKind.CUCKOO, 10, 0.01);
    FilterPlan unsegmented = FilterPlan.of(BloomPlan.exact(1L << 30, 3));
    Path data = Files.writeString(folder.resolve("ids.csv"), "id\n1\n");

    assertThatThrownBy(() -> SparkFilters.build(rows, cuckoo, path(), "id"))
        .hasMessageContaining("use one of [bloom, classic, ribbon]");
    assertThatThrownBy(() -> SparkFilters.build(rows, unsegmented, path(), "id"))
        .hasMessageContaining("no segments");
    assertThatThrownBy(() -> SparkFilters.build(rows, 2, path(), "id"))
        .hasMessageContaining("rate must be between 0 and 1");
    assertThatThrownBy(() -> SparkFilters.build(rows, SMALL, path()))
        .hasMessageContaining("name the column");
    assertThatThrownBy(() -> SparkFilters.build(rows, SMALL, folder.toString(), "id"))
        .hasMessageContaining("is a folder");
    assertThatThrownBy(() -> SparkFilters.build(rows, SMALL, data.toString(), "id"))
        .hasMessageContaining("is not a filter");
  }

  /** Returns 70,000 keys, of which each task fails near its last in its first so many attempts. */
  private static Dataset<Row> failing(int attempts) {
    UDF1<Long, Long> flaky =
        id -> {
          if (id % 10_000 == 9_000 && TaskContext.get().attemptNumber() < attempts) {
            FAILURES.addAndGet(attempts == 1 ? 1 : 0);
            throw new IllegalStateException("a bad row");
          }
          return id;
        };
    return range(0, 70_000).select(udf(flaky, DataTypes.LongType).apply(col("id")).as("id"));
  }
}
