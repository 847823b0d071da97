package dev.bloomery.screening;

import static dev.bloomery.screening.BlocklistRule.DOMAIN;
import static dev.bloomery.screening.BlocklistRule.IP;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Filter;
import dev.bloomery.FilterFormatException;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.ScalableBloomFilter;
import dev.bloomery.file.FilterFiles;
import dev.bloomery.screening.internal.canonical.Text;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlocklistTest {
  private static final double RATE = 1e-6;

  @TempDir Path folder;

  @Test
  void readsAHostsFileAsWindowsSavesIt() throws IOException {
    Path hosts = folder.resolve("hosts");
    Files.writeString(hosts, "\ufeff0.0.0.0 a.example\r\n\r\n::1 localhost\r\n0.0.0.0 b.example");
    Blocklist list = Blocklist.read(DOMAIN, hosts, RATE);
    assertThat(List.of("a.example", "www.b.example", "c.example", "localhost"))
        .filteredOn(list::mightContain)
        .containsExactly("a.example", "www.b.example");
  }

  @Test
  void anotherEncodingIsAnErrorInAnEntryButNotInAComment() throws IOException {
    Path file = folder.resolve("list");
    Files.writeString(file, "# für alle\nbücher.example\n", ISO_8859_1);
    assertThatThrownBy(() -> Blocklist.read(DOMAIN, file, RATE))
        .hasMessageStartingWith(file + ", line 2: ")
        .hasMessageContaining("encoding");
  }

  @Test
  void anInvalidLineIsAnErrorOrIsSkippedAndCounted() {
    List<String> lines = List.of("# ranges", "", "192.0.2.300", "192.0.2.0/24", "none");
    assertThatThrownBy(() -> Blocklist.of(IP, lines, RATE))
        .isInstanceOf(InvalidKeyException.class)
        .hasMessageStartingWith("line 3: \"192.0.2.300\" is not an IP address");

    Blocklist.Builder builder = Blocklist.builder(IP, RATE).skipInvalid().addLines(lines);
    assertThat(builder.skippedLines()).isEqualTo(2);
    assertThat(builder.build().mightContain("192.0.2.3")).isTrue();
  }

  @Test
  void anInvalidValueDoesNotMatchAndIsCounted() {
    Blocklist everything = Blocklist.of(IP, List.of("0.0.0.0/0", "::/0"), RATE);
    assertThat(List.of("", "unknown", "192.0.2.1", "12345"))
        .filteredOn(everything::mightContain)
        .containsExactly("192.0.2.1");
    assertThat(everything.invalidLookups()).isEqualTo(3);
  }

  @Test
  void anEmptyListMatchesNothing() {
    assertThat(Blocklist.of(DOMAIN, List.of("# none"), 0.5).mightContain("example.com")).isFalse();
  }

  @Test
  void repeatsTakeNoRoom() {
    List<String> lines = List.of("a.example", "A.example.", "b.example");
    Blocklist list = Blocklist.builder(DOMAIN, RATE).addLines(lines).addLines(lines).build();
    assertThat(list.stats().capacity()).isEqualTo(2);
    assertThat(list.stats().rate()).isEqualTo(RATE);
  }

  @Test
  void savesAndLoadsWithItsSeed() throws IOException {
    Blocklist list = Blocklist.builder(DOMAIN, RATE, 42).addLines(List.of("a.example")).build();
    Path file = folder.resolve("list.bloom");
    list.save(file);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    list.save(bytes);

    assertThat(FilterFiles.readHeader(file).seed()).isEqualTo(42);
    for (Blocklist loaded :
        List.of(
            Blocklist.load(file, DOMAIN),
            Blocklist.load(new ByteArrayInputStream(bytes.toByteArray()), DOMAIN))) {
      assertThat(loaded.mightContain("www.a.example")).isTrue();
      assertThat(loaded.mightContain("b.example")).isFalse();
    }
  }

  @Test
  void aListAndAFilterWithARuleCanBeSerialized() throws Exception {
    BloomFilter<String> words = BloomFilter.create(KeyRule.WORD.keys().withSeed(7), 10, RATE);
    words.add("Straße");
    Blocklist list = Blocklist.builder(IP, RATE, 7).addLines(List.of("192.0.2.0/24")).build();

    assertThat(List.of("STRASSE", "Weg"))
        .filteredOn(serialized(words)::mightContain)
        .containsExactly("STRASSE");
    assertThat(List.of("192.0.2.9", "192.0.3.9"))
        .filteredOn(serialized(list)::mightContain)
        .containsExactly("192.0.2.9");
  }

  @SuppressWarnings("unchecked")
  private static Filter<String> serialized(Filter<String> filter) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(filter);
    }
    return (Filter<String>)
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  @Test
  void isNotMistakenForPlainKeysOrAnotherList() throws IOException {
    Path file = folder.resolve("list.bloom");
    Blocklist.of(DOMAIN, List.of("a.example"), RATE).save(file);
    assertThatThrownBy(() -> BloomFilter.load(file, KeyRule.DOMAIN.keys()))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContainingAll("domain-blocklist/1", "domain/1");
    assertThatThrownBy(() -> Blocklist.load(file, IP))
        .hasMessageContainingAll("domain-blocklist/1", "ip-blocklist/1");
  }

  @Test
  void loadsFromAnotherKindOfFilter() throws IOException {
    ScalableBloomFilter<byte[]> filter = ScalableBloomFilter.create(IP.keys(), IP.filterRate(RATE));
    filter.addAll(IP.entries("192.0.2.10-192.0.2.20"));
    Path file = folder.resolve("list.bloom");
    filter.save(file);
    assertThat(Blocklist.load(file, IP).mightContain("192.0.2.15")).isTrue();
    Blocklist streamed = Blocklist.load(new ByteArrayInputStream(Files.readAllBytes(file)), IP);
    assertThat(streamed.mightContain("192.0.2.15")).isTrue();
    assertThat(streamed.mightContain("192.0.2.21")).isFalse();
  }

  @Test
  void refusesAListOfWhichNoRuleApplies() {
    assertThatThrownBy(() -> Blocklist.of(DOMAIN, List.of("||ads.example^$script"), RATE))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("would block nothing");
  }

  @Test
  void theRateHoldsForTheDeepestNames() {
    // Each name ends in a label of its own, so that no two lookups share a probe.
    assertRateHolds(DOMAIN, i -> "h" + i + ".example", i -> "a.".repeat(120) + "t" + i);
  }

  @Test
  void theRateHoldsForIpv6() {
    assertRateHolds(
        IP, i -> "2001:db8:0:%x::/64".formatted(i), i -> "2001:db8:%x::1".formatted(i + 1));
  }

  private static void assertRateHolds(
      BlocklistRule rule, IntFunction<String> listed, IntFunction<String> other) {
    double rate = 0.01;
    int lookups = 30_000;
    List<String> lines = IntStream.range(0, 20_000).mapToObj(listed).toList();
    Blocklist list = Blocklist.of(rule, lines, rate);

    assertThat(lines).allMatch(line -> list.mightContain(Text.before(line, '/')));
    long hits = IntStream.range(0, lookups).mapToObj(other).filter(list::mightContain).count();
    assertThat((double) hits).isBetween(1.0, lookups * rate + 4 * Math.sqrt(lookups * rate));
    assertThat(list.invalidLookups()).isZero();
  }
}
