package dev.bloomery.screening;

import static dev.bloomery.screening.BlocklistRule.DOMAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomView;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListExceptionsTest {
  private static final List<String> NAMES = List.of("a.x", "b.a.x", "c.b.a.x", "d.a.x");

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          ||a.x^ & @@||b.a.x^ => a d
          ||a.x^ & @@|b.a.x^ => a c d
          ||a.x^ & @@||*.b.a.x^ => a b d
          ||a.x^ & @@||b.a.x^$document => a d
          ||a.x^ & @@||b.a.x^$script => a b c d
          ||a.x^ & @@||b.a.x/path => a b c d
          ||a.x^ & @@||b.a.x^ & @@||b.a.x^$badfilter => a b c d
          ||b.a.x^ & @@||a.x^ => -
          0.0.0.0 a.x & @@||b.a.x^ => a d
          ||a.x^$important & @@||b.a.x^ => a b c d
          ||a.x^$important & @@||b.a.x^$important => a d
          ||a.x^ & @@||b.a.x^ & ||c.b.a.x^$important => a c d
          ||a.x^ & ||b.a.x^ & ||a.x^$badfilter => b c
          ||a.x^ & ||b.a.x^ & ||b.a.x^$badfilter => a b c d
          ||a.x^$doc & ||a.x^$badfilter => a b c d
          ||a.x^ & ||a.x^$doc,badfilter => a b c d
          ||a.x^$doc & ||a.x^$badfilter,document => -
          0.0.0.0 a.x & ||a.x^$badfilter => a b c d
          ||a.x^$dnsrewrite=REFUSED & @@||a.x^$important => a b c d
          ||a.x^$dnsrewrite=REFUSED & @@||a.x^$dnsrewrite => -
          ||a.x^$dnsrewrite=NOERROR;TXT;hello => -
          ||*.a.x^ => b c d
          .x & ||y.y^ => a b c d
          ||*.a.x^ & ||a.x^ => a b c d
          ||*.a.x^ & @@||b.a.x^ => d
          ||*.a.x^$important & @@||b.a.x^ => b c d
          a.x CNAME . & b.a.x CNAME rpz-passthru. => a c d
          *.a.x CNAME . & a.x CNAME rpz-passthru. => b c d
          a.x CNAME . & *.a.x CNAME rpz-passthru. & b.a.x CNAME . => a b c
          local-zone: "a.x" refuse & local-zone: "b.a.x" transparent => a d
          local-zone: "a.x" block_aaaa => -
          address=/a.x/ & server=/b.a.x/# => a d
          """)
  void rulesMeanWhatTheyDoInAResolverInAnyOrder(String rules, String blocked) {
    List<String> lines = new ArrayList<>(List.of(rules.split(" & ", -1)));
    lines.add("other.x");
    List<String> expected =
        NAMES.stream().filter(name -> blocked.contains(name.substring(0, 1))).toList();
    for (int turn = 0; turn < 2; turn++) {
      Blocklist list = Blocklist.of(DOMAIN, lines, 1e-9);
      assertThat(NAMES.stream().filter(list::mightContain)).isEqualTo(expected);
      assertThat(NAMES.stream().filter(name -> list.mightContain("hxxp://" + name + "/")))
          .isEqualTo(expected);
      Collections.reverse(lines);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {
        "||a.x",
        "||a.x^|",
        "||a.x/",
        "||a.x^*",
        "||a.x^$doc",
        "||a.x$all",
        "||a.x^$popup,document",
        "||A.X^$DOC,reason=scam",
        "://a.x^",
        "|a.x^",
        "|https://a.x^",
        "|http://a.x/",
        "a.x^",
        "||a.x^$dnsrewrite=0.0.0.0",
        "||a.x^$dnsrewrite=NXDOMAIN;;",
        "||x^"
      })
  void aRuleBlocksItsHost(String rule) {
    assertThat(Blocklist.of(DOMAIN, List.of(rule), 1e-9).mightContain("a.x")).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '\t',
      value = {
        "||a.x^$third-party",
        "||a.x^$doc,domain=b.x",
        "||a.x^$client='A b'",
        "||a.x.$all",
        "||a.x:81^",
        "||a.x^$dnstype=AAAA",
        "/a [b]+/$script",
        "a.x#?##id:has-text(a b)",
        "a.x##+js(set, a, 1)",
        "-a.x-",
        "&a=",
        "/a.x/*",
        "192.0.2.1",
        "x"
      })
  void anyOtherIsCountedAboveAndBelowTheFirstMarkedRule(String rule) {
    Blocklist.Builder builder =
        Blocklist.builder(DOMAIN, 1e-9).addLines(List.of(rule, "||b.x^", rule));
    assertThat(builder.unappliedRules()).isEqualTo(2);
    assertThat(builder.build().mightContain("a.x")).isFalse();
  }

  @Test
  void amongRulesOnlyMarkupIsInvalid() {
    Blocklist.Builder builder =
        Blocklist.builder(DOMAIN, 1e-9)
            .skipInvalid()
            .addLines(List.of("||a.x^", "ad x.gif", "<html>"));
    assertThat(List.of(builder.unappliedRules(), builder.skippedLines())).containsOnly(1L);
  }

  @Test
  void aListThatIncludesAnotherIsRefused() {
    assertThatThrownBy(() -> Blocklist.of(DOMAIN, List.of("||a.x^", "!#include b.txt"), 1e-9))
        .hasMessageContainingAll("line 2", "another file");
  }

  /** A rule of Adblock, with its meaning spelled out. */
  record Rule(boolean exception, boolean wildcard, String host, boolean important) {
    boolean matches(String name) {
      return name.endsWith("." + host) || (!wildcard && name.equals(host));
    }

    int priority() {
      return (important ? 2 : 0) + (exception ? 1 : 0);
    }

    String text() {
      return (exception ? "@@||" : "||")
          + (wildcard ? "*." : "")
          + host
          + (important ? "^$important" : "^");
    }
  }

  @Provide
  Arbitrary<List<Rule>> rules() {
    Arbitrary<Boolean> flag = Arbitraries.of(false, true);
    return Combinators.combine(flag, flag, Arbitraries.of(NAMES), flag)
        .as(Rule::new)
        .list()
        .ofMaxSize(3);
  }

  @Property(seed = "25", tries = 300)
  void theStrongestRuleWinsHoweverListsAreJoined(
      @ForAll("rules") List<Rule> first, @ForAll("rules") List<Rule> second) {
    BloomFilter<byte[]> added = add(second, add(first, empty()));
    BloomFilter<byte[]> merged = add(first, empty());
    merged.merge(add(second, empty()));
    BloomView<byte[]> union = BloomView.union(List.of(add(second, empty()), add(first, empty())));
    for (String name : NAMES) {
      int strongest =
          Stream.concat(first.stream(), second.stream())
              .filter(rule -> rule.matches(name))
              .mapToInt(Rule::priority)
              .max()
              .orElse(1);
      for (BloomView<byte[]> filter : List.of(added, merged, BloomFilter.copyOf(union))) {
        assertThat(Blocklist.over(DOMAIN, filter).mightContain(name))
            .as(name)
            .isEqualTo(strongest % 2 == 0);
      }
    }
  }

  @Test
  void aListOverAFilterSeesLaterExceptions() {
    BloomFilter<byte[]> filter = add(List.of(new Rule(false, false, "a.x", false)), empty());
    Blocklist list = Blocklist.over(DOMAIN, filter);
    assertThat(list.mightContain("b.a.x")).isTrue();
    add(List.of(new Rule(true, false, "b.a.x", false)), filter);
    assertThat(list.mightContain("b.a.x")).isFalse();
  }

  @Test
  void moreExceptionsThanNotesHoldAreStoredExactly() throws IOException {
    int count = Metadata.MAX_BYTES / 4;
    Stream<String> exceptions = IntStream.range(0, count).mapToObj(i -> "@@||n" + 2 * i + ".a.x^");
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    Blocklist.of(DOMAIN, Stream.concat(Stream.of("||a.x^"), exceptions).toList(), 1e-9).save(file);
    Blocklist list = Blocklist.load(new ByteArrayInputStream(file.toByteArray()), DOMAIN);
    assertThat(IntStream.range(0, 2 * count))
        .allMatch(i -> list.mightContain("n" + i + ".a.x") == (i % 2 == 1));
  }

  private static BloomFilter<byte[]> empty() {
    return BloomFilter.create(DOMAIN.keys(), 100, 1e-9);
  }

  private static BloomFilter<byte[]> add(List<Rule> rules, BloomFilter<byte[]> filter) {
    ListSet lists = ListSet.addingTo(DOMAIN, filter.metadata());
    rules.forEach(rule -> filter.addAll(lists.entries(rule.text())));
    filter.addAll(lists.lateEntries());
    filter.metadata().addExceptions(lists.exceptions());
    return filter;
  }
}
