package dev.bloomery.spark;

import static dev.bloomery.spark.SparkFilters.contains;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.screening.Blocklist;
import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.screening.KeyRule;
import dev.bloomery.screening.ListReader;
import dev.bloomery.screening.ListSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeysTest extends SparkFixture {
  private record Visit(long user, String page) {}

  @ParameterizedTest
  @ValueSource(strings = {"tinyint", "smallint", "int", "bigint"})
  void everyIntegerIsALong(String type) throws IOException {
    Dataset<Row> rows = table("n", "(-3), (100), (NULL), (5)").selectExpr(type + "(n) AS n");

    SparkFilters.build(rows.where("n IS NULL OR n != 5"), SMALL, path(), "n");

    assertThat(saved()).isEqualTo(local(Keys.LONG, List.of(-3L, 100L)));
    assertThat(values(rows, contains(path(), "n"))).containsExactly(true, true, null, false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"string", "binary"})
  void textAndBinaryAreTheirBytes(String type) throws IOException {
    Dataset<Row> rows = table("s", "('größe'), (''), (NULL), ('x')").selectExpr(type + "(s) AS s");

    SparkFilters.build(rows.limit(3), SMALL, path(), "s");

    assertThat(saved()).isEqualTo(local(Keys.STRING, List.of("größe", "")));
    assertThat(values(rows, contains(path(), "s"))).containsExactly(true, true, null, false);
  }

  @Test
  void readsStringsThatAreOffTheHeap() throws IOException {
    String table = folder.resolve("table").toString();
    range(0, 100).selectExpr("concat('key', id) AS s").coalesce(1).write().parquet(table);
    Files.write(
        Path.of(path()),
        local(Keys.STRING, IntStream.range(0, 40).mapToObj(i -> "key" + i).toList()));

    SPARK.conf().set("spark.sql.columnVector.offheap.enabled", "true");
    try {
      assertThat(SPARK.read().parquet(table).where(contains(path(), "s")).count()).isEqualTo(40);
    } finally {
      SPARK.conf().unset("spark.sql.columnVector.offheap.enabled");
    }
  }

  @Test
  void severalColumnsAreACompositeKey() throws IOException {
    Dataset<Row> rows =
        table("user, page", "(1, 'a'), (2, repeat('b', 999)), (1, NULL), (NULL, 'a'), (2, 'a')");

    SparkFilters.build(rows.limit(4), SMALL, path(), "user", "page");

    Keys<Visit> visits =
        Keys.composite(List.of(Keys.LONG.from(Visit::user), Keys.STRING.from(Visit::page)));
    assertThat(saved())
        .isEqualTo(local(visits, List.of(new Visit(1, "a"), new Visit(2, "b".repeat(999)))));
    assertThat(values(rows, contains(path(), "user", "page")))
        .containsExactly(true, true, null, null, false);
    assertThatThrownBy(() -> rows.where(contains(path(), "user")))
        .hasMessageContaining("take 2 columns, got [user]");
    assertThatThrownBy(() -> rows.where(contains(path(), "page", "user")))
        .hasMessageContaining("column `page` is STRING");
  }

  @Test
  void aCompositeWithinACompositeTakesAColumnForEachField() throws IOException {
    Keys<Visit> user = Keys.LONG.from(Visit::user);
    Keys<Visit> page = Keys.STRING.from(Visit::page);
    Keys<Visit> inner = Keys.composite(List.of(Keys.composite(List.of(user, page)), user));
    Keys<Visit> nested = Keys.composite(List.of(page, inner, Keys.composite(List.of(page))));
    Dataset<Row> rows = table("u, p", "(1, 'a'), (2, repeat('b', 999)), (2, 'a')");
    String[] columns = {"p", "u", "p", "u", "p"};

    SparkFilters.from(rows.limit(2), columns).keys(nested).build(SMALL, path());

    assertThat(saved())
        .isEqualTo(local(nested, List.of(new Visit(1, "a"), new Visit(2, "b".repeat(999)))));
    assertThat(values(rows, contains(path(), columns))).containsExactly(true, true, false);
  }

  @Test
  void aCompositeOfOneFieldFindsItsKeys() throws IOException {
    Files.write(Path.of(path()), local(Keys.composite(List.of(Keys.LONG)), List.of(1L)));
    assertThat(values(range(1, 3), contains(path(), "id"))).containsExactly(true, false);

    Files.write(Path.of(path()), local(Keys.composite(List.of(Keys.STRING)), List.of("a")));
    assertThat(values(table("s", "('a'), ('b')"), contains(path(), "s")))
        .containsExactly(true, false);
  }

  @ParameterizedTest
  @CsvSource({
    "WORD, Straße, STRASSE",
    "URL, HTTP://Example.com:80/a/../b#top, http://example.com/b",
    "EMAIL, Ann <ANN@example.com>, ann@example.com",
    "DOMAIN, Bücher.Example., xn--bcher-kva.example",
    "IP, ::ffff:10.0.0.1, 10.0.0.1"
  })
  void aRuleGivesEverySpellingOneKey(KeyRule rule, String one, String other) throws IOException {
    Dataset<Row> rows = table("s", "('" + one + "'), (' '), ('" + other + "')");

    SparkFilters.from(rows.limit(2), "s").keys(rule.keys()).skipInvalid().build(SMALL, path());

    assertThat(saved()).isEqualTo(local(rule.keys(), List.of(other)));
    assertThat(values(rows, contains(path(), "s"))).containsExactly(true, false, true);
  }

  @Test
  void anInvalidValueFailsABuild() {
    FilterJob job = SparkFilters.from(table("host", "('no host')"), "host").keys(KeyRule.IP.keys());

    assertThatThrownBy(() -> job.build(SMALL, path()))
        .hasMessageContaining("column `host`: \"no host\"");
    assertThatThrownBy(() -> job.skipInvalid().build(SMALL, path()))
        .hasMessageContaining("none of the values");
    assertThat(Path.of(path())).doesNotExist();
  }

  @Test
  void aBlocklistCoversWhatLiesUnderItsEntries() throws IOException {
    Dataset<Row> list = table("line", "('10.0.0.0/8'), ('# note'), ('192.0.2.1-192.0.2.6')");
    Dataset<Row> seen = table("ip", "('10.9.8.7'), ('192.0.2.5'), ('192.0.2.7'), ('what')");

    double rate =
        SparkFilters.from(list, "line").keys(BlocklistRule.IP.keys()).build(1e-6, path()).rate();

    assertThat(rate).isEqualTo(BlocklistRule.IP.filterRate(1e-6));
    assertThat(Blocklist.load(Path.of(path()), BlocklistRule.IP).mightContain("10.9.8.7")).isTrue();
    assertThat(values(seen, contains(path(), "ip"))).containsExactly(true, true, false, false);
    assertThatThrownBy(() -> SparkFilters.lookUpBySegment(seen, path(), "listed", "ip"))
        .hasMessageContaining("is a blocklist");
    Keys<byte[]> pairs =
        Keys.composite(List.of(Keys.encoded(BlocklistRule.IP.keys().id()), Keys.BYTES));
    assertThatThrownBy(() -> SparkFilters.from(seen, "ip", "ip").keys(pairs))
        .hasMessageContaining("need their encoding");
  }

  @Test
  void aBlocklistKeepsItsExceptionsThroughAMergeAndAnAdd() throws IOException {
    Dataset<Row> hosts = table("host", "('b.a.x'), ('ok.a.x'), ('w.x'), ('v.w.x'), ('new.x')");
    Path other = folder.resolve("other");
    list("||a.x^", "@@||ok.a.x^").save(other);
    list("||*.w.x^", "||ok.a.x^").save(Path.of(path()));

    assertThat(values(hosts, contains(other.toString(), "host")))
        .containsExactly(true, false, false, false, false);
    assertThat(values(hosts, contains(folder.toString(), "host")))
        .containsExactly(true, true, false, true, false);
    SparkFilters.merge(List.of(folder.toString()), path());
    SparkFilters.add(table("host", "('new.x')"), path(), "host");
    assertThat(values(hosts, contains(path(), "host")))
        .containsExactly(true, false, false, true, true);
    assertThatThrownBy(() -> SparkFilters.add(table("host", "('@@||b.a.x^')"), path(), "host"))
        .hasMessageContaining("@@||b.a.x^");
  }

  /** Returns a list with room for more. */
  private static BloomFilter<byte[]> list(String... lines) {
    BloomFilter<byte[]> list = BloomFilter.create(BlocklistRule.DOMAIN.keys(), 1000, 1e-9);
    ListSet set = ListSet.of(BlocklistRule.DOMAIN);
    ListReader reader = set.newReader();
    List.of(lines).forEach(line -> list.addAll(reader.entries(line)));
    reader.finish();
    list.addAll(set.lateEntries());
    list.metadata().addExceptions(set.exceptions());
    return list;
  }

  @Test
  void takesTheCommandsHexUuidAndIntKeys() throws IOException {
    Keys<byte[]> keys =
        Keys.composite(
            List.of(Keys.encoded("hex/1"), Keys.encoded("uuid/1"), Keys.encoded("int/1")));
    UUID id = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");
    Keys<Integer> expected =
        Keys.composite(
            List.of(
                Keys.of("hex/1", any -> new byte[] {10, -1}),
                Keys.UUID.from(any -> id),
                Keys.of("int/1", any -> new byte[] {-2, -1, -1, -1})));
    Dataset<Row> rows =
        table(
            "h, u, n",
            """
            ('0aff', '%1$s', -2), (' 0x0AFF', '{%1$s}', 4294967294),
            ('0aff', replace('%1$s', '-', ''), -2), ('aff', '%1$s', -2), ('0aff', 'x', -2),
            ('0aff', '%1$s', 8589934590)"""
                .formatted(id));

    SparkFilters.from(rows.limit(1), "h", "u", "n").keys(keys).build(SMALL, path());

    assertThat(saved()).isEqualTo(local(expected, List.of(0)));
    assertThat(values(rows, contains(path(), "h", "u", "n")))
        .containsExactly(true, true, true, false, false, false);
  }

  @Test
  void anyOtherTypeIsAnErrorThatNamesTheColumn() throws IOException {
    Dataset<Row> rows = table("price, name", "(1.5D, 'a')");
    Files.write(Path.of(path()), local(SMALL, 0, 1));

    assertThatThrownBy(() -> SparkFilters.build(rows, SMALL, path(), "name", "price"))
        .hasMessageContaining("column `price` is DOUBLE");
    assertThatThrownBy(() -> rows.where(contains(path(), "price")))
        .hasMessageContaining("column `price` is DOUBLE");
    assertThatThrownBy(() -> rows.where(contains(path(), "name")))
        .hasMessageContaining(
            "column `name` is STRING, and the filter's long/1 keys need an integer");
    assertThatThrownBy(() -> SparkFilters.from(rows, "name").keys(Keys.encoded("acme/1")))
        .hasMessageContaining("need their encoding, as binary");
  }
}
