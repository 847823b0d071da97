package dev.bloomery.screening;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.ibm.icu.text.IDNA;
import com.ibm.icu.text.Normalizer2;
import dev.bloomery.screening.internal.canonical.PercentEncoding;
import dev.bloomery.screening.internal.canonical.Text;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class KeyRuleTest {
  private static final IDNA UTS46 =
      IDNA.getUTS46Instance(IDNA.NONTRANSITIONAL_TO_ASCII | IDNA.USE_STD3_RULES);
  private static final Set<IDNA.Error> HYPHENS =
      EnumSet.of(IDNA.Error.LEADING_HYPHEN, IDNA.Error.TRAILING_HYPHEN, IDNA.Error.HYPHEN_3_4);

  @Property(seed = "1")
  void foldingAsciiEqualsUnicodeFolding(@ForAll @CharRange(to = 127) String text) {
    assertThat(Text.fold(text)).isEqualTo(Normalizer2.getNFKCCasefoldInstance().normalize(text));
  }

  @Property(seed = "2")
  void asciiDomainsEqualUts46(
      @ForAll @StringLength(max = 12) @Chars({'a', 'Z', 'I', '7', '-', '.', '/', ' '})
          String head) {
    String name = "w" + head + ".Example";
    IDNA.Info info = new IDNA.Info();
    String full = UTS46.nameToASCII(name, new StringBuilder(), info).toString();
    assertThat(key(KeyRule.DOMAIN, name))
        .isEqualTo(Optional.of(full).filter(unused -> HYPHENS.containsAll(info.getErrors())));
  }

  @Property(seed = "3")
  void skippingPlainUrlTextEqualsRewritingIt(
      @ForAll @StringLength(max = 6) @CharRange(to = 127) String text) {
    assertThat(PercentEncoding.normalise(text)).isEqualTo(PercentEncoding.rewrite(text));
  }

  @Property(seed = "4")
  void dottedDecimalEqualsTheLibrary(
      @ForAll @Size(min = 3, max = 5) List<@IntRange(max = 280) Integer> parts,
      @ForAll boolean padded) {
    String text =
        String.join(".", parts.stream().map(n -> (padded ? "%03d" : "%d").formatted(n)).toList());
    IPAddressStringParameters decimal =
        new IPAddressStringParameters.Builder().allow_inet_aton(false).toParams();
    assertThat(key(KeyRule.IP, text))
        .isEqualTo(
            Optional.ofNullable(new IPAddressString(text, decimal).getAddress())
                .map(address -> address.toCanonicalString()));
  }

  @Property(seed = "5", tries = 4000)
  void anyTextIsRefusedOrHasAKeyThatIsItsOwnKey(@ForAll("jumbles") String text) {
    for (KeyRule rule : KeyRule.values()) {
      key(rule, text).ifPresent(key -> assertThat(rule.canonical(key)).isEqualTo(key));
    }
  }

  @Property(seed = "6", tries = 4000)
  void anyValidValueIsCoveredByItselfOrRefusedAsALine(@ForAll("jumbles") String text) {
    for (BlocklistRule rule : BlocklistRule.values()) {
      Blocklist.Builder list = Blocklist.builder(rule, 1e-9).skipInvalid().addLines(List.of(text));
      if (list.skippedLines() + list.unappliedRules() == 0
          && ListLines.content(text).equals(text)
          && key(rule.keyRule(), text).isPresent()) {
        assertThat(list.build().mightContain(text)).as(rule.name()).isTrue();
      }
    }
  }

  @Provide
  Arbitrary<String> jumbles() {
    Arbitrary<String> pieces =
        Arbitraries.of(
            "a",
            "B",
            "ß",
            "ü",
            "\u0301",
            "＠",
            "。",
            "1",
            "41",
            "%",
            "%2e",
            ".",
            "..",
            "/",
            ":",
            "::",
            "@",
            "*",
            "\"",
            "\\",
            "<",
            ">",
            "[",
            "]",
            "?",
            "#",
            " ",
            "-",
            "\ud800",
            "192.0.2.1",
            "example.com",
            "@example.com",
            "mailto:");
    return Arbitraries.of("", "a", "http://", "http://example.com/", "2001:db8::")
        .flatMap(head -> pieces.list().ofMaxSize(5).map(tail -> head + String.join("", tail)));
  }

  @Example
  void overlongNamesAreRefusedInOneShortLine() {
    assertThat(key(KeyRule.DOMAIN, "a".repeat(63) + ".example")).isPresent();
    assertThat(key(KeyRule.DOMAIN, "a".repeat(64) + ".example")).isEmpty();
    assertThat(key(KeyRule.DOMAIN, "a.".repeat(127))).isPresent();
    assertThat(key(KeyRule.DOMAIN, "a" + "a.".repeat(127))).isEmpty();
    assertThatThrownBy(() -> KeyRule.DOMAIN.canonical("a\n" + "ü".repeat(100_000)))
        .hasMessage(
            "\"a?%s...\" is not a domain name: it has more than 253 characters", "ü".repeat(78));
  }

  private static Optional<String> key(KeyRule rule, String value) {
    try {
      return Optional.of(rule.canonical(value));
    } catch (InvalidKeyException refused) {
      return Optional.empty();
    }
  }
}
