package dev.bloomery.screening;

import static dev.bloomery.screening.BlocklistRule.DOMAIN;
import static dev.bloomery.screening.BlocklistRule.IP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.bloomery.HashedFilter;
import dev.bloomery.NativeFilter;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.screening.BlocklistRule.ProbeTest;
import dev.bloomery.screening.internal.canonical.Text;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The paths for plain ASCII, against the general ones. */
class ProbesTest {
  private static final String LABEL = "x".repeat(61);
  private static final List<String> VALUES =
      List.of(
          "",
          "a.b",
          "cdn.ads-1.example",
          LABEL + ".a",
          LABEL + "yz.example",
          (LABEL + "y.").repeat(4) + "z",
          "a.b+c@mail.example",
          "http://a.example/",
          "https://a.example/A/b.c?d=e&f",
          "192.0.2.255",
          "0.10.100.1",
          "::",
          "2001:db8::1",
          "1:2:3:4:5:6:7:8",
          "1:2:3:4:5:6::8",
          "::ffff:192.0.2.1",
          "1:2:3:4:5:6:1.2.3.4",
          "::ffff:c000:201");

  @Provide
  Arbitrary<String> nearMisses() {
    Arbitrary<String> piece =
        Arbitraries.of(".~.~:~:~::~0~1~9~f~Z~_~-~@~/~/.~ ~\t~%41~#~\"~<~[~é~š~Į~".split("~", -1));
    Arbitrary<Integer> place = Arbitraries.integers().between(0, 999);
    return Combinators.combine(Arbitraries.of(VALUES), place, piece, place, piece)
        .as((value, at, first, next, second) -> edit(edit(value, at, first), next, second));
  }

  /** Inserts a piece, puts it in a character's place, or leaves the value alone. */
  private static String edit(String value, int choice, String piece) {
    int at = choice / 3 % (value.length() + 1);
    int end = Math.min(value.length(), at + choice % 3);
    return choice % 3 == 2 ? value : value.substring(0, at) + piece + value.substring(end);
  }

  @Property(seed = "1", tries = 10_000)
  void everyPathGivesTheSameProbesAndKeys(@ForAll("nearMisses") String value) {
    byte[] padded = ("a." + value + ".1").getBytes(UTF_8);
    int length = padded.length - 4;
    for (BlocklistRule rule : BlocklistRule.values()) {
      List<String> expected =
          probes(test -> Probes.general(rule, ListExceptions.NONE, value, test));
      assertThat(probes(test -> rule.anyProbe(value, test))).isEqualTo(expected);
      assertThat(probes(test -> rule.anyProbe(padded, 2, length, test))).isEqualTo(expected);
    }
    for (KeyRule rule : KeyRule.values()) {
      if (rule.isPlainKey(padded, 2, length)) {
        assertThat(rule.canonical(value)).isEqualTo(value);
      }
    }
  }

  /** So high a rate gives false positives, also among top-level domains. */
  @Test
  void aDomainListAnswersAsItsGeneralLookupWould() {
    Random random = new Random(1);
    List<String> forms = List.of("%s", "%s", ".%s", "@@||%s^", "||*.%s^", "||%s^$important");
    List<String> lines =
        IntStream.range(0, 600).mapToObj(i -> forms.get(i % 6).formatted(name(random))).toList();
    Blocklist list = Blocklist.of(DOMAIN, lines, 0.9);
    NativeFilter<byte[]> filter = list.toFilter();
    ListExceptions except = ListExceptions.of(filter.metadata());
    ProbeTest test = ((HashedFilter<?>) filter)::mightContain;
    List<String> asked =
        IntStream.range(0, 5000)
            .mapToObj(i -> (i % 9 == 0 ? "W." : i % 9 == 1 ? LABEL + "." : "") + name(random))
            .toList();
    boolean[] answers = new boolean[asked.size()];
    list.mightContainEach(asked, answers);
    assertThat(answers).contains(true, false);
    for (int i = 0; i < answers.length; i++) {
      String value = asked.get(i);
      boolean expected = Probes.general(DOMAIN, except, value, test);
      assertThat(List.of(answers[i], list.mightContain(value))).as(value).containsOnly(expected);
    }
  }

  private static String name(Random random) {
    return random.ints(random.nextInt(3), 0, 9).mapToObj(i -> "n" + i + ".").collect(joining())
        + "t".repeat(1 + random.nextInt(5))
        + random.nextInt(30)
        + "x";
  }

  @ParameterizedTest
  @CsvSource({
    "DOMAIN, ads.example, cdn.ads.example",
    "DOMAIN, ads.example, https://cdn.ads.example:8443/a?b",
    "IP, 192.0.2.0/24, 192.0.2.77:443",
    "DOMAIN, ads.example, cdn.Ads.example",
    "DOMAIN, ads.example, ' cdn.ads.example.'",
    "EMAIL, ads.example, Offers@mail.ads.example",
    "URL, https://a.example/b?c, https://a.example/b?c",
    "IP, 192.0.2.0/24, 192.0.2.77",
    "IP, 192.0.2.0/24, ::ffff:192.0.2.77",
    "IP, 2001:db8::/32, 2001:DB8::1"
  })
  void aPlainLookupAllocatesNothing(BlocklistRule rule, String line, String value) {
    Blocklist list = Blocklist.of(rule, List.of(line), 1e-6);
    byte[] utf8 = value.getBytes(UTF_8);
    ProbeTest any = (bytes, offset, length) -> true;
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int lookups = 2000;
    int found = 0;
    long allocated = 0;
    // The first round loads classes and links call sites.
    for (int round = 0; round < 2; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < lookups; i++) {
        found += list.mightContain(value) && rule.anyProbe(utf8, 0, utf8.length, any) ? 1 : 0;
      }
      allocated = threads.getCurrentThreadAllocatedBytes() - before;
    }
    assertThat(found).isEqualTo(2 * lookups);
    assertThat(allocated).isLessThan(4L * lookups);
  }

  @Test
  void aTestMayLookSomethingUpItself() {
    List<String> seen = new ArrayList<>();
    DOMAIN.anyProbe(
        "a.example",
        (bytes, offset, length) -> {
          DOMAIN.probes("other.test");
          return !seen.add(new String(bytes, offset, length, UTF_8));
        });
    assertThat(seen).containsExactly("a.example", "example");
  }

  @Test
  void anIpListAnswersAsAllItsProbesWould() throws IOException {
    Random random = new Random(1);
    List<String> lines =
        IntStream.range(0, 400)
            .mapToObj(i -> address(random) + "/" + (i < 4 ? 14 + i : 19 + i % 14))
            .toList();
    Blocklist list = Blocklist.of(IP, lines, 0.05);
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    list.save(saved);
    var filter = BloomFilter.load(new ByteArrayInputStream(saved.toByteArray()), IP.keys());

    List<String> values = IntStream.range(0, 20_000).mapToObj(i -> address(random)).toList();
    List<String> expected =
        values.stream().filter(v -> IP.anyProbe(v, filter::mightContain)).toList();
    assertThat(expected).hasSizeBetween(1000, 19_000);
    assertThat(values.stream().filter(list::mightContain).toList()).isEqualTo(expected);
    assertThat(lines).allMatch(line -> list.mightContain(Text.before(line, '/')));
  }

  @ParameterizedTest
  @CsvSource({
    "WORD, '', '', may have 4096",
    "EMAIL, '', @a.example, may have 4096",
    "DOMAIN, '', .example, more than 253",
    "URL, http://, /, more than 253"
  })
  void aLongRunOfCombiningMarksIsRefused(KeyRule rule, String head, String tail, String limit) {
    String marks = "a" + "\u0301\u0323".repeat(100_000);
    assertThatThrownBy(() -> rule.canonical(head + marks + tail))
        .isInstanceOf(InvalidKeyException.class)
        .hasMessageContaining(limit);
  }

  private static String address(Random random) {
    return "200." + random.nextInt(32) + "." + random.nextInt(256) + "." + random.nextInt(256);
  }

  private static List<String> probes(Consumer<ProbeTest> lookup) {
    List<String> probes = new ArrayList<>();
    try {
      lookup.accept(
          (bytes, offset, length) ->
              !probes.add(HexFormat.of().formatHex(bytes, offset, offset + length)));
    } catch (InvalidKeyException refused) {
      probes.add(refused.getMessage());
    }
    return probes;
  }
}
