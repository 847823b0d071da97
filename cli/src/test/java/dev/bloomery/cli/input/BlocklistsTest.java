package dev.bloomery.cli.input;

import static dev.bloomery.cli.input.Reading.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlocklistsTest {
  @ParameterizedTest
  @CsvSource({
    "word, Straße, STRASSE, strase",
    "url, http://example.com/a, HTTP://Example.com:80/b/../a#top, http://example.com/A",
    "email, spam.example, Bob@Mail.Spam.Example, bob@notspam.example",
    "domain, 0.0.0.0 ads.example bad.example # hosts, WWW.Bad.Example., notbad.example",
    "ip, 192.0.2.0/24, ::ffff:192.0.2.9, 192.0.3.9"
  })
  void anEntryCoversItsSpellingsAndWhatLiesUnderIt(
      String keys, String entry, String covered, String other) throws IOException {
    BloomFilter<byte[]> filter = with("--keys", keys).of(entry).build();
    assertThat(with().of(other + "\n" + covered).check(filter)).isEqualTo(covered + "\n");
    assertThat(with("--column=v", "-v").of("v\n" + other + "\n" + covered).check(filter))
        .isEqualTo("v\n" + other + "\n");
  }

  @Test
  void dedupeTakesAValueForItselfAlone() throws IOException {
    assertThat(with("--keys=domain").of("a.example\nwww.a.example\nA.Example.\n").dedupe())
        .isEqualTo("a.example\nwww.a.example\n");
  }

  @ParameterizedTest
  @CsvSource({"ip, 192.0.2.1", "ip, 2001:db8::1", "domain, a.b.example", "email, a@b.example"})
  void aValueIsCountedUnderTheEntryThatListsIt(String keys, String value) throws IOException {
    Reading reading = with("--keys", keys).of(value);
    List<String> counted = new ArrayList<>();
    reading
        .input()
        .read(
            reading.options.newFormat(ReadPurpose.LIST),
            ReadPurpose.COUNT,
            batch -> batch.keys().forEach(key -> counted.add(new String(key, UTF_8))));
    assertThat(counted).hasSize(1).isEqualTo(with("--keys", keys).of(value).keys());
  }

  @Test
  void anInvalidEntryIsNamedWithItsLine() {
    assertThatThrownBy(with("--keys=ip").of("# list\n10.0.0.1\n10.0.0.256\n")::keys)
        .hasMessageStartingWith("standard input, line 3: \"10.0.0.256\" is not");
  }

  @Test
  void listsAsTheyArePublishedGiveTheRightAnswers() throws IOException {
    Path lists = Path.of("../../shared/lists");
    Prerequisites.require(Files.isDirectory(lists), "the sample lists are not in " + lists);
    List<Path> folders;
    try (Stream<Path> all = Files.list(lists)) {
      folders = all.filter(Files::isDirectory).toList();
    }
    assertThat(folders).isNotEmpty();
    for (Path folder : folders) {
      Object[] options = Files.readString(folder.resolve("options")).strip().split(" ");
      BloomFilter<byte[]> filter =
          with(options).of(Files.readAllBytes(folder.resolve("list"))).build();
      assertThat(with("-v", folder.resolve("present")).check(filter)).as("%s", folder).isEmpty();
      assertThat(with(folder.resolve("absent")).check(filter)).as("%s", folder).isEmpty();
    }
  }

  @Test
  void rulesThatAreNotAppliedAreCountedAndDoNotMakeAList() throws IOException {
    String rules = "[Adblock Plus 2.0]\n@@||good.example^\n||a.example/path\n";
    Reading reading = with("--keys=domain").of(rules + "||ads.example^\n");
    assertThat(reading.keys()).hasSize(1);
    assertThat(reading.warnings).singleElement().asString().startsWith("1 rule");
    assertThatThrownBy(with("--keys=domain").of(rules)::keys).hasMessageContaining("no entry");
  }

  @Test
  void aHashIsReadWithoutItsCount() throws IOException {
    String hash = "00112233445566778899AABBCCDDEEFF00112233";
    BloomFilter<byte[]> filter = with("--keys=hex").of(hash + ":12\r\n").build();
    assertThat(with("-k", hash).check(filter)).isEqualTo(hash + "\n");
    Reading asText = with().of(hash + ":12\r\n");
    assertThat(asText.keys()).containsExactly(hash + ":12");
    assertThat(asText.warnings).singleElement().asString().contains("--keys hex");
  }

  @Test
  void aHunspellDictionaryIsRefused() {
    String dictionary = "4\nwalk/DSG\ntalk/DSG\nthe\nquick/RY\n";
    assertThatThrownBy(with("--keys=word", "--skip-invalid").of(dictionary)::keys)
        .hasMessageContaining("Hunspell");
  }

  @Test
  void theRateHoldsForAWholeLookup() throws IOException {
    int lookups = 4000;
    double rate = 0.02;
    BloomFilter<byte[]> filter = with("--keys=ip").of(addresses(1, 5000)).build(5000, rate);
    Reading reading = with().of(addresses(2, lookups));
    reading.check(filter);
    assertThat((double) reading.selected)
        .isLessThan(lookups * rate + 4 * Math.sqrt(lookups * rate));
  }

  private static String addresses(long seed, int count) {
    Random random = new Random(seed);
    return IntStream.range(0, count)
        .mapToObj(
            i -> random.ints(8, 1, 1 << 16).mapToObj(Integer::toHexString).collect(joining(":")))
        .collect(joining("\n"));
  }
}
