package dev.bloomery.spark;

import static dev.bloomery.spark.SparkFilters.contains;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.not;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.Filters;
import dev.bloomery.screening.KeyRule;
import dev.bloomery.spark.programs.Example;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApplyTest extends SparkFixture {
  /** Too large for a processor's caches. */
  private static final FilterPlan BATCHED = FilterPlan.of(FilterKind.BLOOM, 26_000_000, 0.01);

  @ParameterizedTest
  @EnumSource(names = {"BLOOM", "SCALABLE", "GROWING", "CUCKOO", "RIBBON", "BITMAP"})
  void answersAsTheLibraryDoes(FilterKind kind) throws IOException {
    NativeFilter<Long> filter = save(FilterPlan.of(kind, 1000, 0.05), 1000);

    assertThat(values(range(0, 5000).where(contains(path(), "id")), col("id")))
        .isEqualTo(LongStream.range(0, 5000).boxed().filter(filter::mightContain).toList());
  }

  @Test
  void asksALargeFilterInBatches() throws IOException {
    save(BATCHED, 700);
    String table = folder.resolve("table").toString();
    range(0, 3000)
        .selectExpr("repeat('x', int(id)) AS text", "int(nullif(id, 5)) AS n")
        .coalesce(1)
        .write()
        .parquet(table);
    Dataset<Row> rows = SPARK.read().parquet(table);

    Dataset<Row> in = rows.where("length(text) > 2").where(contains(path(), "n")).where("n != 9");
    Dataset<Row> out = rows.where(not(contains(path(), "n")));

    assertThat(in.collectAsList())
        .isEqualTo(rows.where("n BETWEEN 3 AND 699 AND n != 9").collectAsList());
    assertThat(out.collectAsList()).isEqualTo(rows.where("n >= 700").collectAsList());
    assertThat(in.join(in.select("n"), "n").count()).isEqualTo(695);
    assertThat(List.of(in, out)).allMatch(ApplyTest::asksInBatches);
  }

  @Test
  void aBatchTakesInvalidValuesAndIsNotUsedWhereRowsAreAskedForTheirFile() throws IOException {
    Filters.build(KeyRule.IP.keys(), BATCHED, List.of("10.0.0.1", "::1")).save(Path.of(path()));
    Path logs = Files.createDirectory(folder.resolve("logs"));
    Files.writeString(logs.resolve("a.csv"), "10.0.0.1\nwhat\n0::1\n10.0.0.2\n");
    Files.writeString(logs.resolve("b.csv"), "::1\n");
    Dataset<Row> rows = SPARK.read().schema("ip STRING").csv(logs.toString()).coalesce(1);

    Dataset<Row> in = rows.where(contains(path(), "ip"));
    Dataset<Row> out = rows.where(not(contains(path(), "ip")));

    assertThat(List.of(in, out)).allMatch(ApplyTest::asksInBatches);
    assertThat(values(in, col("ip"))).containsExactly("10.0.0.1", "0::1", "::1");
    assertThat(values(out, col("ip"))).containsExactly("what", "10.0.0.2");
    assertThat(values(in, expr("right(input_file_name(), 5)")))
        .containsExactly("a.csv", "a.csv", "b.csv");
  }

  @Test
  void theExampleFindsTheLeakedAccounts() throws IOException {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    Example.run(SPARK, Path.of(path()), new PrintStream(printed, true, UTF_8));

    assertThat(printed.toString(UTF_8)).contains("that are leaked: 20000", "without Spark: true");
  }

  @Test
  void isAFunctionInSql() throws IOException {
    save(SMALL, 2);
    String call = "bloomery_contains(\"" + path() + "\", ";

    // Spark works a table of constants out on the driver, without generating code.
    Dataset<Row> answers =
        SPARK.sql(
            "SELECT %1$s n) AS found, %1$s NULL) AS none FROM VALUES (1), (2), (NULL) AS t(n)"
                .formatted(call));

    assertThat(values(answers, col("found"))).containsExactly(true, false, null);
    assertThat(values(answers, col("none"))).containsOnlyNulls();
    assertThatThrownBy(() -> SPARK.sql("SELECT bloomery_contains(string(id), id) FROM range(1)"))
        .hasMessageContaining("as a constant string");
  }

  @Test
  void readsARemoteFilterOnceForAllTasksAndQueries() throws IOException {
    save(SMALL, 100);
    Dataset<Row> one = range(0, 1000).where(contains("lake:" + path(), "id"));
    Dataset<Row> other = range(50, 1000).where(contains("lake:" + path(), "id"));

    Lake.OPENED.set(0);
    assertThat(one.count()).isEqualTo(100);
    assertThat(other.count()).isEqualTo(50);
    assertThat(Lake.OPENED).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "lake:"})
  void mapsAFilterThatIsLargeForTheHeap(String scheme) throws IOException {
    FilterPlan plan = FilterPlan.of(FilterKind.BLOOM, 1000, 1e-9);
    save(plan, 100);

    SPARK.conf().set("spark.bloomery.maxHeapBytes", "1k");
    try {
      assertThat(range(0, 1000).where(contains(scheme + path(), "id")).count()).isEqualTo(100);

      byte[] damaged = local(plan, 0, 50);
      damaged[damaged.length / 2] ^= 1;
      Files.write(Path.of(path()), damaged);
      assertThatThrownBy(() -> range(0, 1).where(contains(scheme + path(), "id")).count())
          .hasMessageContaining("checksum");
    } finally {
      SPARK.conf().unset("spark.bloomery.maxHeapBytes");
    }
  }

  @Test
  void neverMixesAFilterWithItsReplacement() throws IOException {
    save(SMALL, 10);
    Dataset<Row> planned = range(0, 100).where(contains(path(), "id"));
    save(SMALL, 20);

    assertThatThrownBy(planned::count).hasMessageContaining("replaced after the query was planned");
    assertThat(range(0, 100).where(contains(path(), "id")).count()).isEqualTo(20);
    save(SMALL, 30);
    assertThat(range(0, 100).where(contains(path(), "id")).count()).isEqualTo(30);
  }

  @Test
  void namesAFileThatIsMissingOrDamaged() throws IOException {
    assertThatThrownBy(() -> range(0, 1).where(contains(path(), "id")))
        .hasMessageContaining(path() + " does not exist");
    Files.writeString(Path.of(path()), "id\n1\n");
    assertThatThrownBy(() -> range(0, 1).where(contains(path(), "id")))
        .hasMessageContaining(path() + ": not a Bloomery file");

    byte[] damaged = local(SMALL, 0, 10);
    damaged[damaged.length / 2] ^= 1;
    Files.write(Path.of(path()), damaged);
    assertThatThrownBy(() -> range(0, 1).where(contains("lake:" + path(), "id")).count())
        .hasMessageContainingAll(path(), "checksum");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void shufflesRowsToTheirSegments(boolean blocked) throws IOException {
    BloomPlan.Layout layout = blocked ? BloomPlan.Layout.BLOCKED : BloomPlan.Layout.CLASSIC;
    BloomPlan plan = new BloomPlan(layout, 9, 4096, 16, 4000, 0.1);
    NativeFilter<Long> filter = save(FilterPlan.of(plan), 4000);
    Dataset<Row> rows = range(0, 20_000).selectExpr("nullif(id, 19999) AS id");

    Dataset<Row> answered = SparkFilters.lookUpBySegment(rows, "lake:" + path(), "found", "id");

    assertThat(answered.columns()).containsExactly("id", "found");
    Dataset<Row> found = answered.where(col("found"));
    assertThat(values(found.orderBy("id"), col("id")))
        .isEqualTo(LongStream.range(0, 19_999).boxed().filter(filter::mightContain).toList())
        .hasSizeBetween(4001, 10_000);
    assertThat(answered.where(col("found").isNull()).count()).isOne();
    assertThat(found.groupBy().count().queryExecution().optimizedPlan().toString())
        .containsSubsequence("segment_contains", "Sort", "RepartitionByExpression");
  }

  @Test
  void joinsAreExactDespiteFalsePositives() throws IOException {
    save(FilterPlan.of(FilterKind.BLOOM, 100, 0.3), 100);
    Dataset<Row> rows = range(0, 1000).selectExpr("int(nullif(id % 500, 499)) AS id", "id AS n");
    assertThat(rows.where(contains(path(), "id")).count()).isGreaterThan(300);
    assertThat(rows.where(not(contains(path(), "id"))).count()).isGreaterThan(300);

    Dataset<Row> in = SparkFilters.semiJoin(rows, range(0, 100), path(), "id");
    Dataset<Row> out = SparkFilters.antiJoin(rows, range(0, 100), path(), "id");

    assertThat(in.collectAsList())
        .containsExactlyInAnyOrderElementsOf(rows.where("n % 500 < 100").collectAsList());
    assertThat(out.collectAsList())
        .containsExactlyInAnyOrderElementsOf(rows.where("n % 500 >= 100").collectAsList());
    assertThat(in.queryExecution().optimizedPlan().toString())
        .containsSubsequence("Join LeftSemi", "Filter", "bloomery_contains", "Range (0, 1000");
  }

  @Test
  void aJoinMatchesSpellingsAndRefusesAnOutdatedFilter() throws IOException {
    Files.write(Path.of(path()), local(KeyRule.DOMAIN.keys(), List.of("a.example")));
    Dataset<Row> rows = table("host", "('A.Example.'), ('b.example'), ('no host')");
    Dataset<Row> list = table("host", "('a.example'), (NULL), ('no host')");

    assertThat(values(SparkFilters.semiJoin(rows, list, path(), "host"), col("host")))
        .containsExactly("A.Example.");
    assertThatThrownBy(() -> SparkFilters.semiJoin(rows, rows, path(), "host").count())
        .hasStackTraceContaining("lacks a key of the list");
  }

  @Test
  void aJoinRefusesAnOutdatedFilterThatNoRowPasses() throws IOException {
    save(SMALL, 10);
    Dataset<Row> added = range(100, 110);

    assertThatThrownBy(() -> SparkFilters.semiJoin(added, range(0, 110), path(), "id"))
        .hasStackTraceContaining("lacks a key of the list");
    assertThatThrownBy(() -> SparkFilters.antiJoin(added, range(0, 110), path(), "id"))
        .hasStackTraceContaining("lacks a key of the list");
  }

  @Test
  void aJoinRefusesCharColumnsThatSparkWouldPad() throws IOException {
    Files.write(Path.of(path()), local(Keys.STRING, List.of("a  ")));
    SPARK.sql(
        "CREATE TABLE codes (narrow CHAR(3), wide CHAR(5)) USING parquet LOCATION '"
            + folder
            + "/codes'");
    try {
      Dataset<Row> rows = SPARK.sql("SELECT wide AS code FROM codes");
      Dataset<Row> list = SPARK.sql("SELECT narrow AS code FROM codes");

      assertThatThrownBy(() -> SparkFilters.semiJoin(rows, list, path(), "code"))
          .hasMessageContaining("char(5) in the rows and char(3) in the list");
    } finally {
      SPARK.sql("DROP TABLE codes");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 3_000_000})
  void aLookupBySegmentRefusesADamagedFile(int fromTheEnd) throws IOException {
    save(LARGE, 10);
    assertThat(SparkFilters.lookUpBySegment(range(0, 20), path(), "in", "id").where("`in`").count())
        .isEqualTo(10);
    byte[] damaged = saved();
    damaged[damaged.length - fromTheEnd] ^= 1;
    Files.write(Path.of(path()), damaged);

    assertThatThrownBy(() -> SparkFilters.lookUpBySegment(range(0, 20), path(), "in", "id"))
        .hasMessageContainingAll(path(), "checksum");
    SPARK.conf().set("spark.bloomery.verifySegments", "false");
    try {
      assertThat(SparkFilters.lookUpBySegment(range(0, 20), path(), "in", "id").columns())
          .contains("in");
    } finally {
      SPARK.conf().unset("spark.bloomery.verifySegments");
    }
  }

  private static boolean asksInBatches(Dataset<Row> frame) {
    return frame.queryExecution().executedPlan().toString().contains("BloomeryFilter");
  }

  private NativeFilter<Long> save(FilterPlan plan, long keys) throws IOException {
    NativeFilter<Long> filter =
        Filters.build(Keys.LONG, plan, LongStream.range(0, keys).boxed().toList());
    filter.save(Path.of(path()));
    return filter;
  }
}
