package dev.bloomery.screening;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares entries with probes exactly, so that no filter's luck is involved. */
class BlocklistRuleTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          DOMAIN => Ads.Example. => a.b.ads.example => bads.example
          DOMAIN => *.ads.example => ads.example => example
          DOMAIN => .ads.example ; seen in May => x.ads.example => ads.example.org
          DOMAIN => @ads.example => x.ads.example => x.example
          DOMAIN => ||ads.example^ => x.ads.example => x.example
          DOMAIN => .test => a.test => test.example
          DOMAIN => bücher.example => www.xn--bcher-kva.example => bucher.example
          DOMAIN => 0.0.0.0\ta.example  b.example#c.example => b.example => c.example
          DOMAIN => 127.0.0.1 localhost a.example => a.example => localhost
          DOMAIN => :: a.example # b.example => a.example => b.example
          EMAIL => Spam@Example.com # noisy => Offers <spam@example.com> => ham@example.com
          EMAIL => spam@example.com => SPAM@example.com => spam@mail.example.com
          EMAIL => a#b@example.com => a#b@example.com => a@example.com
          EMAIL => spam.example => a@mail.spam.example => spam.example@example.com
          EMAIL => @spam.example => a@spam.example => a@nospam.example
          EMAIL => *@spam.example => a@spam.example => "a@spam.example"@example.com
          EMAIL => *@*.spam.example => a@b.spam.example => a@example
          EMAIL => .test => a@b.test => test@example.com
          URL => http://example.com/a#b # c => HTTP://example.com:80/a => http://example.com/a/b
          URL => http://example.com/a;b => http://example.com/a;b => http://example.com/a
          IP => 192.0.2.1#4#scanner => ::ffff:192.0.2.1 => 192.0.2.0
          IP => 192.0.2.0/25 ; SBL1 => 192.0.2.127 => 192.0.2.128
          IP => 192.0.2.77/24 => 192.0.2.0 => 198.51.100.77
          IP => 192.0.2.0/255.255.255.128 => 192.0.2.127 => 192.0.2.128
          IP => 192.000.002.010 - 192.000.002.020 => 192.0.2.10 => 192.0.2.9
          IP => ::ffff:192.0.2.0/121 => 192.0.2.127 => 192.0.2.128
          IP => 2001:db8::/33 => 2001:db8:7fff::1 => 2001:db8:8000::
          IP => fe80::1%br-0 => fe80::1 => fe80::2
          IP => 0.0.0.0/0 => 203.0.113.1 => 2001:db8::1
          IP => 0.0.0.0-255.255.255.255 => 203.0.113.1 => ::1
          IP => ::/0 => fe80::1 => 192.0.2.1
          IP => ::-::ffff:ffff:ffff => ::1 => 192.0.2.1
          IP => ::ffff:192.0.2.1-::ffff:192.0.2.9 => 192.0.2.9 => 192.0.2.10
          IP => 192.0.2.0\t192.0.2.127\t25\tSome Net, Ltd => 192.0.2.127 => 192.0.2.128
          IP => "192.0.2.0","192.0.2.127","ZZ" => 192.0.2.127 => 192.0.2.128
          IP => 2001:db8::,2001:db8::ff,ZZ => 2001:db8::ff => 2001:db8::100
          IP => 192.0.2.0 255.255.255.128 => 192.0.2.127 => 192.0.2.128
          IP => Lab #2: a-b, Inc:192.0.2.10-192.0.2.20 => 192.0.2.20 => 192.0.2.21
          IP => 192.000.002.010 - 192.000.002.020 , 100 , a: b => 192.0.2.10 => 192.0.2.8
          IP => 192.0.2.0/25;case 1 => 192.0.2.127 => 192.0.2.128
          IP => 192.0.2.1 // seen twice => 192.0.2.1 => 192.0.2.2
          IP => 192[.]0[.]2[.]1 => 192.0.2.1 => 192.0.2.2
          IP => 192.0.2.1 => 192.0.2.1:443 => 192.0.2.2:443
          IP => 2001:db8::1 => [2001:db8::1]:80 => 2001:db8::1:80
          IP => 192.0.2.1 => unknown, 10.0.0.1, 192.0.2.1 => 10.0.0.1, 192.0.2.2
          IP => 2001:db8::1 => for=10.0.0.1, for="[2001:db8::1]:4711" => for=10.0.0.1
          IP => 192.0.2.1 => http://u@192.0.2.1:81/x => http://192.0.2.1@192.0.2.2/192.0.2.1
          IP => 192.0.2.1 => 10.0.0.1,+192.0.2.1 => 10.0.0.1,+192.0.2.2
          IP => 192.0.2.1 => {10.0.0.1,192.0.2.1} => {10.0.0.1,192.0.2.2}
          IP => 192.0.2.1 => a.example/192.0.2.1:5000 => a.example/192.0.2.2:5000
          IP => 192.0.2.1 => 192.0.2.1#53 => 192.0.2.2#53
          IP => 192.0.2.1 => 192.0.2.1/32 => 192.0.2.2/32
          IP => 2001:db8::1 => 2001:db8::1/128 => 2001:db8::2/128
          DOMAIN => ads [.] example => *.ads.example => *.x.example
          DOMAIN => ads.example => https:\\\\ads.example\\a => http:///x.example/ads.example
          DOMAIN => ads.example => ["http://x.example/?a","http://ads.example/"] => ["http://x.example/"]
          DOMAIN => ads(.)example => x.ads[.]example => x.example
          DOMAIN => ads.example => ADS.example.:443 => x.example:443
          DOMAIN => ads.example => https://u:p@x.ads.example/a => https://ads.example@x.example/
          DOMAIN => ads.example => ads.example/a?b => x.example/ads.example
          DOMAIN => ads.example => //ads.example?a => http://x.example?u=http://ads.example
          DOMAIN => ads.example => a.example; ads.example => a.example; b.example
          DOMAIN => ads.example => Ann <ann@ads.example> => ads.example@x.example
          DOMAIN => bücher.example => https://BÜCHER.example/ => https://bucher.example/
          EMAIL => b@y.example => a@x.example; b@y.example => a@x.example; c@y.example
          EMAIL => y.example => "Bo, B" <b@y.example>, a@x.example => "b@y.example" <a@x.example>
          EMAIL => b[at]y[.]example => mailto:b@y.example => c@y.example
          URL => hxxps[://]a[.]example/x => https://a.example/x => http://a.example/x
          URL => a.example:81/x => https://a.example:81/x => https://a.example/x
          URL => http://a.example/x y => http://a.example/x%20y => http://a.example/x
          URL => http://a.example/x => http://b.example/, http://a.example/x => http://a.example/x,y
          IP => ::/8 => ::1 => 192.0.2.1
          """)
  void aLineCoversOneValueAndNotItsNeighbour(
      BlocklistRule rule, String line, String covered, String uncovered) {
    assertThat(covers(rule, line, covered)).isTrue();
    assertThat(covers(rule, line, uncovered)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "URL, ''",
    "EMAIL, ' \t'",
    "EMAIL, '#spam@example.com'",
    "IP, '// title'",
    "IP, '192.0.2.0 - 192.0.2.9 , 200 , permitted'",
    "IP, '; Last-Modified: today'",
    "IP, '\ufeff# title'",
    "DOMAIN, '! Title: ads'",
    "DOMAIN, '[Adblock Plus 2.0]'",
    "DOMAIN, '127.0.0.1 LocalHost localhost.localdomain local'",
    "DOMAIN, '255.255.255.255 broadcasthost'",
    "DOMAIN, 'fe80::1%lo0 localhost'",
    "DOMAIN, 'ff02::1 ip6-allnodes'",
    "DOMAIN, '0.0.0.0 0.0.0.0'"
  })
  void aLineListsNothing(BlocklistRule rule, String line) {
    assertThat(rule.entries(line)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "DOMAIN, Blocked domains, not a domain name",
    "DOMAIN, a.example;b.example, not a domain name",
    "DOMAIN, a.example##.banner, not a domain name",
    "DOMAIN, @@||a.example^, not a domain name",
    "DOMAIN, ||a.example^$third-party, not a domain name",
    "DOMAIN, 0.0.0.0 a.example b..example, each label",
    "DOMAIN, 192.0.2.1, not a domain name",
    "DOMAIN, test, not a domain name with a dot",
    "EMAIL, email, it has no @",
    "EMAIL, @, a domain must follow",
    "EMAIL, a@example.com b@example.com, has a space",
    "URL, /a/b, must start with a scheme",
    "URL, http://a.example/ http://b.example/, not one URL",
    "IP, 192.0.2.0/33, a length up to 32",
    "IP, 192.0.2.0/, a length up to 32",
    "IP, 192.0.2.0/255.0.255.0, a netmask",
    "IP, 2001:db8::/129, a length up to 128",
    "IP, 192.0.2.9-192.0.2.1, lower address must come first",
    "IP, 192.0.2.1-2001:db8::1, mixes IPv4 and IPv6",
    "IP, 192.0.2.1 192.0.2.9 192.0.2.20, not one entry",
    "IP, 0.0.0.0 192.0.2.9, a hosts file",
    "IP, <a href=#top>, \"<a href=#top>\"",
    "IP, 403 Forbidden, \"403 Forbidden\"",
    "IP, 192.0.2.1-9, not an IP address"
  })
  void aLineIsRefusedWithItsReason(BlocklistRule rule, String line, String reason) {
    assertThatThrownBy(() -> rule.entries(line))
        .isInstanceOf(InvalidKeyException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void probesGoFromNarrowToWide() {
    assertThat(BlocklistRule.EMAIL.probes("A.b@Mail.example.com"))
        .map(probe -> new String(probe, UTF_8))
        .containsExactly("a.b@mail.example.com", "mail.example.com", "example.com", "com");
  }

  @ParameterizedTest
  @CsvSource({"URL, http://, 1", "EMAIL, a@, 128", "DOMAIN, '', 127"})
  void theDeepestNameStaysWithinTheProbeBound(BlocklistRule rule, String head, int probes) {
    assertThat(rule.probes(head + "a.".repeat(127))).hasSize(probes);
    assertThat(rule.maxProbes()).isGreaterThanOrEqualTo(probes);
  }

  @Test
  void ratesConvertBothWaysExactly() {
    assertThat(BlocklistRule.IP.probes("2001:db8::1")).hasSize(BlocklistRule.IP.maxProbes());
    assertThat(BlocklistRule.IP.filterRate(0.128)).isEqualTo(0.001);
    assertThat(BlocklistRule.IP.lookupRate(BlocklistRule.IP.filterRate(1e-9))).isEqualTo(1e-9);
    assertThat(BlocklistRule.IP.lookupRate(0.5)).isEqualTo(1);
    assertThatThrownBy(() -> BlocklistRule.IP.filterRate(2)).hasMessageContaining("got 2");
  }

  @Property(seed = "1", tries = 100)
  void aRangeCoversItsAddressesAndNoOthers(
      @ForAll @IntRange(max = 255) int a, @ForAll @IntRange(max = 255) int b, @ForAll boolean v6) {
    String pattern = v6 ? "2001:db8::%x" : "192.0.2.%d";
    int first = Math.min(a, b);
    int last = Math.max(a, b);
    List<byte[]> entries =
        BlocklistRule.IP.entries(pattern.formatted(first) + "-" + pattern.formatted(last));
    for (int i = 0; i < 256; i++) {
      assertThat(covers(BlocklistRule.IP, entries, pattern.formatted(i)))
          .isEqualTo(first <= i && i <= last);
    }
  }

  private static boolean covers(BlocklistRule rule, String line, String value) {
    return covers(rule, rule.entries(line), value);
  }

  private static boolean covers(BlocklistRule rule, List<byte[]> entries, String value) {
    return rule.probes(value).stream()
        .anyMatch(probe -> entries.stream().anyMatch(entry -> Arrays.equals(entry, probe)));
  }
}
