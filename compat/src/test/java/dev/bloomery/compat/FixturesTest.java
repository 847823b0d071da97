package dev.bloomery.compat;

import static dev.bloomery.testing.Samples.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Filter;
import dev.bloomery.Keys;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that the real libraries wrote, and the formats' public test vectors. */
class FixturesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "go",
        "go-urls",
        "go-bytes",
        "guava32",
        "guava32-longs",
        "guava64",
        "guava64-longs",
        "guava64-bytes",
        "spark1",
        "spark1-longs",
        "spark2",
        "spark2-longs",
        "spark2-bytes",
        "parquet",
        "parquet-longs",
        "parquet-bytes",
        "bip37",
        "bip37-bytes"
      })
  void answersAndRebuildsABloomFilter(String name) throws IOException {
    Fixture fixture = Fixture.named(name);
    Path file = fixture.file("filter.bin");
    ForeignBloomFilter<String> loaded = formatOf(name).load(file, fixture.keys());
    assertPositives(loaded, fixture);
    assertThat(file).hasBinaryContent(bytesOf(loaded));

    ForeignBloomFilter<String> rebuilt = create(name, fixture);
    rebuilt.addAll(fixture.lines("members.txt"));
    assertThat(file).hasBinaryContent(bytesOf(rebuilt));
  }

  @ParameterizedTest
  @ValueSource(strings = {"go", "go-urls", "go-bytes"})
  void convertsBetweenGosForms(String name) throws IOException {
    Fixture fixture = Fixture.named(name);
    GoFilter<String> loaded = GoFilter.loadJson(fixture.file("filter.json"), fixture.keys());
    assertPositives(loaded, fixture);
    assertThat(fixture.file("filter.bin")).hasBinaryContent(bytesOf(loaded));
    assertThat(fixture.file("filter.json")).hasBinaryContent(bytesOf(loaded.asJson()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"bip158", "bip158-bytes"})
  void answersAndRebuildsABlockFilter(String name) throws IOException {
    Fixture fixture = Fixture.named(name);
    Path file = fixture.file("filter.bin");
    String blockHash = fixture.param("block_hash");
    Bip158Filter<String> loaded = Bip158Filter.load(file, fixture.keys(), blockHash);
    assertPositives(loaded, fixture);
    assertThat(file).hasBinaryContent(bytesOf(loaded));
    List<String> members = fixture.lines("members.txt");
    assertThat(file)
        .hasBinaryContent(bytesOf(Bip158Filter.create(fixture.keys(), members, blockHash)));
  }

  @Test
  void rebuildsParquetsPublicFilter() throws IOException {
    Fixture fixture = Fixture.named("parquet-public");
    Path file = fixture.file("bloom_filter.xxhash.bin");
    List<String> members = fixture.lines("members.txt");
    assertThat(members).hasSize(4).allMatch(ParquetFilter.load(file, Keys.STRING)::mightContain);
    ParquetFilter<String> rebuilt = ParquetFilter.exact(Keys.STRING, 1024);
    rebuilt.addAll(members);
    assertThat(file).hasBinaryContent(bytesOf(rebuilt));
  }

  @Test
  void matchesBitcoinCoresVectors() throws IOException {
    List<String[]> rows = Fixture.named("bip37-public").rows("vectors.tsv");
    assertThat(rows).hasSize(3);
    for (String[] row : rows) {
      Bip37Filter<String> filter =
          Bip37Filter.create(
              Fixture.HEX,
              Long.parseLong(row[0]),
              Double.parseDouble(row[1]),
              Integer.parseUnsignedInt(row[2]),
              Integer.parseInt(row[3]));
      filter.addAll(items(row[4]));
      assertThat(items(row[5])).noneMatch(filter::mightContain);
      assertThat(HexFormat.of().formatHex(bytesOf(filter))).isEqualTo(row[6]);
    }
  }

  @Test
  void matchesTheTestnetFiltersAndTheirHeaders() throws IOException {
    Fixture fixture = Fixture.named("bip158-public");
    List<String[]> rows = fixture.rows("items.tsv");
    assertThat(rows).hasSize(10);
    for (String[] row : rows) {
      Bip158Filter<String> filter = Bip158Filter.create(Fixture.HEX, items(row[2]), row[1]);
      assertThat(HexFormat.of().formatHex(bytesOf(filter))).isEqualTo(row[3]);
      // After the list of spent scripts come the previous header, the filter and its header.
      String vector =
          fixture.lines("testnet-19.json").stream()
              .filter(line -> line.startsWith("[" + row[0] + ","))
              .findFirst()
              .orElseThrow();
      String[] fields = vector.substring(vector.indexOf("],\"") + 3).split("\",\"", -1);
      assertThat(filter.header(fields[0])).isEqualTo(fields[2]);
    }
  }

  private static List<String> items(String cell) {
    return cell.equals("-") ? List.of() : List.of(cell.split(",", -1));
  }

  private static void assertPositives(Filter<String> filter, Fixture fixture) throws IOException {
    assertThat(fixture.lines("probes.txt").stream().filter(filter::mightContain).toList())
        .isNotEmpty()
        .isEqualTo(fixture.lines("positives.txt"));
  }

  private static Format formatOf(String name) {
    return switch (name.replaceFirst("-.*", "")) {
      case "guava32" -> Format.GUAVA_32;
      case "guava64" -> Format.GUAVA_64;
      case "spark1" -> Format.SPARK_V1;
      case "spark2" -> Format.SPARK_V2;
      case "parquet" -> Format.PARQUET;
      case "bip37" -> Format.BIP37;
      default -> Format.GO;
    };
  }

  private static ForeignBloomFilter<String> create(String name, Fixture fixture)
      throws IOException {
    Keys<String> keys = fixture.keys();
    long n = fixture.number("n");
    double p = Double.parseDouble(fixture.param("p"));
    return switch (name) {
      case "go-bytes" -> emptyFromWithM(keys, fixture.number("m"), fixture.number("k"));
      case "spark2", "spark2-longs", "spark2-bytes" ->
          SparkFilter.create(keys, n, p, (int) fixture.number("seed"));
      case "parquet-bytes" -> ParquetFilter.exact(keys, (int) fixture.number("bytes"));
      case "bip37", "bip37-bytes" ->
          Bip37Filter.create(
              keys, n, p, (int) fixture.number("tweak"), (int) fixture.number("flags"));
      default -> formatOf(name).create(keys, n, p);
    };
  }

  /** Go's {@code FromWithM} makes a bitset of whole words, longer than m. */
  private static GoFilter<String> emptyFromWithM(Keys<String> keys, long m, long k)
      throws IOException {
    int words = (int) (m + 63) / 64;
    ByteBuffer empty =
        ByteBuffer.allocate(8 * (3 + words)).putLong(m).putLong(k).putLong(64L * words);
    return GoFilter.load(new ByteArrayInputStream(empty.array()), keys);
  }
}
