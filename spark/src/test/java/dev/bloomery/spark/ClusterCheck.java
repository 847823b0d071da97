package dev.bloomery.spark;

import static dev.bloomery.spark.SparkFilters.contains;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.Filters;
import dev.bloomery.spark.programs.Cluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The profile "cluster" runs this, with 512 MB of heap for the driver and for each executor. */
class ClusterCheck {
  private static final long KEYS = 4_000_000;

  /** More than the driver fetches at once. */
  private static final FilterPlan PLAN = FilterPlan.of(FilterKind.BLOOM, 30_000_000, 0.01);

  private static SparkSession spark;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws IOException {
    spark =
        Cluster.withHeaps(512)
            .config("spark.sql.extensions", BloomeryExtensions.class.getName())
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.sql.shuffle.partitions", "4")
            .config("spark.shuffle.io.maxRetries", "0")
            .config("spark.hadoop.fs.lake.impl", Lake.class.getName())
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void buildsAddsToAndAppliesAFilterOfTwiceTheHeap() throws Exception {
    FilterPlan plan = FilterPlan.of(FilterKind.BLOOM, 830_000_000, 0.01);
    assertThat(plan.bytes()).isGreaterThan(2 * Runtime.getRuntime().maxMemory());
    FilterStats stats = SparkFilters.build(range(KEYS / 2), plan, file().toString(), "id");
    long moved =
        Cluster.bytesMovedByDriver(() -> SparkFilters.add(range(KEYS), file().toString(), "id"));

    assertThat(moved).isBetween(1L, plan.bytes() / 100);
    assertThat(stats.estimatedKeys()).isBetween(KEYS / 2 - 1000, KEYS / 2 + 1000);
    Dataset<Row> rows = range(KEYS + 100_000);
    assertThat(rows.where(contains(file().toString(), "id")).count()).isEqualTo(KEYS);
    Dataset<Row> answered = SparkFilters.lookUpBySegment(rows, file().toString(), "found", "id");
    assertThat(answered.where(col("found")).count()).isEqualTo(KEYS);
  }

  @Test
  void anAddSurvivesExecutorsThatDieInTheShuffleAndWhileTheyWrite() throws IOException {
    File inShuffle = Files.createFile(folder.resolve("in shuffle")).toFile();
    File inWrite = Files.createFile(folder.resolve("in write")).toFile();
    UDF1<Long, Long> fatal =
        id -> {
          if (id % 1000 == 999) {
            Lake.afterPart = () -> dieOnce(inWrite);
            if (TaskContext.getPartitionId() == 5) {
              dieOnce(inShuffle);
            }
          }
          return id;
        };
    Dataset<Row> rows =
        range(KEYS).select(udf(fatal, DataTypes.LongType).apply(col("id")).as("id"));
    spark.conf().set("spark.bloomery.splitBytes", "1m");
    try {
      SparkFilters.build(range(1000), PLAN, "lake:" + file(), "id");
      SparkFilters.add(rows.where("id >= 1000"), "lake:" + file(), "id");
    } finally {
      spark.conf().unset("spark.bloomery.splitBytes");
    }

    assertThat(List.of(inShuffle, inWrite)).noneMatch(File::exists);
    try (Stream<Path> parts = Files.walk(Path.of(file() + ".parts"))) {
      List<Long> sizes = parts.map(Path::toFile).filter(File::isFile).map(File::length).toList();
      assertThat(sizes).doesNotContain(0L);
      assertThat(sizes.stream().mapToLong(size -> size).sum()).isEqualTo(PLAN.bytes());
    }
    Filters.load(file(), Keys.LONG).save(file());
    assertThat(file()).hasSameBinaryContentAs(local(PLAN));
  }

  @Test
  void aRunDropsWhatAnEarlierOneSaw() throws IOException {
    String seen = "lake:" + folder;

    assertThat(SparkFilters.unseen(range(200_000), seen, "a", "id").count()).isEqualTo(200_000);
    assertThat(SparkFilters.unseen(range(250_000), seen, "b", "id").count()).isEqualTo(50_000);
  }

  @Test
  void survivesAnExecutorThatIsKilledWithItsSegments() throws IOException {
    Lake.beforeCreate = ClusterCheck::killAnExecutor;
    try {
      SparkFilters.build(range(KEYS), PLAN, "lake:" + file(), "id");
    } finally {
      Lake.beforeCreate = () -> {};
    }

    assertThat(file()).hasSameBinaryContentAs(local(PLAN));
  }

  @Test
  void buildsInParts() throws IOException {
    FilterPlan plan = FilterPlan.of(FilterKind.RIBBON, KEYS, 0.01);

    SparkFilters.build(range(KEYS), plan, file().toString(), "id");

    assertThat(file()).hasSameBinaryContentAs(local(plan));
  }

  /** Ends this executor, unless another has taken the token. */
  private static void dieOnce(File token) {
    if (token.delete()) {
      Runtime.getRuntime().halt(1);
    }
  }

  /** The executors are this process's children. The oldest has had the most tasks. */
  private static void killAnExecutor() {
    List<ProcessHandle> executors = ProcessHandle.current().children().sorted().toList();
    assertThat(executors).hasSize(2);
    assertThat(executors.get(0).destroyForcibly()).isTrue();
    executors.get(0).onExit().join();
  }

  private Path file() {
    return folder.resolve("ids.bloom");
  }

  private Path local(FilterPlan plan) throws IOException {
    Path expected = folder.resolve("local.bloom");
    LongStream hashes = LongStream.range(0, KEYS).map(Keys.LONG::hashLong);
    Filters.buildFromHashes(Keys.LONG, plan, hashes).save(expected);
    return expected;
  }

  private static Dataset<Row> range(long to) {
    return spark.range(0, to, 1, 8).toDF();
  }
}
