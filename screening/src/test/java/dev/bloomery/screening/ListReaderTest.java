package dev.bloomery.screening;

import static dev.bloomery.screening.BlocklistRule.DOMAIN;
import static dev.bloomery.screening.BlocklistRule.IP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.screening.internal.canonical.Text;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListReaderTest {
  @Test
  void adblock() {
    assertReads(
        """
        [Adblock Plus 3.1]
        ! Expires: 4 days (update frequency)
        ##.banner
        ###top-ad
        ## a heading
        &ad_type=
        .adserver.
        -468x60.gif
        /banner/*/img^
        $popup,domain=x.example
        ||a.example^
        ||B.example^$important
        ||c.example^|
        ||d.example^$all,important
        ||*.e.example^
        f.example
        ||x.example^$third-party
        ||x.example^$important,badfilter
        ||x.example^$csp=script-src 'none'
        ||x.example/ads^
        ||ad*.example^
        ||192.0.2.1^
        |https://x.example/|
        @@||x.example^$important
        x.example,~y.example##div > a (1
        x.example#@#.cart
        x.example#?#p:-abp-has(a)
        x.example#$#log 1
        x.example$$script[id="ad"]
        """,
        "a b c d e f",
        20);
  }

  @Test
  void hosts() {
    assertReads(
        """
        127.0.0.1 localhost dev
        ff02::1 ip6-allnodes
        0.0.0.0 0.0.0.0 192.0.2.1 a.example com.
        0 b.example
        ::1\tc.example d.example#x.example
        192.0.2.7 intranet.example
        """,
        "a b c d",
        4);
  }

  @Test
  void dnsmasq() {
    assertReads(
        """
        address=/a.example/.b.example/#
        address=/c.example/
        address = /d.example/::  # IPv6
        server=/*.e.example/
        local=/*f.example/
        address=/router.example/192.0.2.1
        address=/#/0.0.0.0
        server=/corp.example/192.0.2.53#5353
        server=/www.a.example/#
        server=/stub.example/127.0.0.1
        server=192.0.2.53
        local=//
        log-facility=/var/log/dnsmasq
        """,
        "a b c d e f",
        9);
  }

  @Test
  void unbound() {
    assertReads(
        """
        server:
          verbosity: 1
          local-zone: "a.example." always_null # seen in "May
          local-zone: b.example refuse
          local-zone:"c.example" "static"
          local-data: 'd.example. 3600 IN AAAA ::1'
          local-data: "nas.example A 192.0.2.1"
          local-data: 'x.example TXT "a ; b"'
          local-zone: "x.example" typetransparent
          local-zone: "x.example" inform
          local-zone: "." refuse
        server: local-zone: "e.example" inform_deny
        forward-zone:
          name: "corp.example"
          forward-addr: 192.0.2.53
        """,
        "a b c d e",
        6);
  }

  @Test
  void aPolicyZone() {
    assertReads(
        """
        $TTL 2h;
        $ORIGIN rpz.test.
        @ IN SOA ns.test. admin.test. ( ; (the header)
            2026010101 ; serial
            1h 15m
            30d
            2h )
          IN NS ns.test.
        a.example CNAME . ; NXDOMAIN
        *.b.example 300 IN CNAME *.
        C.Example.RPZ.test. IN 1h30m cname rpz-drop.
        d.example CNAME garden.test.
        e.example TXT "why; (and when"
                  A 192.0.2.1
        x.example CNAME rpz-passthru.
        x.example CNAME x.example.
        x.example CNAME rpz-tcp-only.
        32.1.2.0.192.rpz-ip CNAME .
        ns.x.example.rpz-nsdname CNAME .
        $ORIGIN example.rpz.test.
        f CNAME .
        """,
        "a b c d e f",
        6);
  }

  @Test
  void aPolicyZoneAsAServerDumpsIt() {
    assertReads(
        """
        $ORIGIN .
        rpz.test IN SOA ns.test. admin.test. 1 2 3 4 5
        $ORIGIN a.example.rpz.test.
        * CNAME .
        b.example.rpz.test. 300 IN CNAME .
        """,
        "a b",
        0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          /track/pixel. => not a domain name
          <html lang="en"> => not a domain name
          Not a domain => not a domain name
          colour=red => not a domain name
          address=a.example => write address=/DOMAIN/
          address=/a.example/nowhere => not an IP address
          local-zone: "a.example" => its end is missing
          local-zone: "a.example static => not closed
          local-zone: "a.example" blocked => not a type of local-zone
          local-data: "a.example" => not a record
          @ SOA ns.test. admin.test. ( 1 2 => not closed
          """)
  void aLineIsRefusedWithItsReason(String line, String reason) {
    assertThatThrownBy(() -> Blocklist.of(DOMAIN, List.of(line), 0.01))
        .isInstanceOf(InvalidKeyException.class)
        .hasMessageContainingAll("line 1", reason);
  }

  @ParameterizedTest
  @CsvSource({
    "'192.0.2.1\t12', 192.0.2.1",
    "'192.0.2.0/24,3', 192.0.2.0/24",
    "'     12 2001:db8::1', 2001:db8::1",
    "192.0.2.1:8080, 192.0.2.1",
    "192.0.2.1:8080 5, 192.0.2.1",
    "[2001:db8::1]:443, 2001:db8::1",
    "2001:db8::1:443, 2001:db8:0:0:0:0:1:443",
    "192.0.2.0/ 24, 192.0.2.0/24",
    "ExitAddress 192.0.2.1 2026-01-01 11:05:00, 192.0.2.1"
  })
  void anAddressIsTakenOutOfItsLine(String line, String address) {
    assertThat(ListReader.of(IP).entries(line)).containsExactly(IP.entries(address).get(0));
  }

  @Test
  void theRestOfATorExitListHoldsNoEntry() {
    assertThat(List.of("@type tordnsel 1.0", "ExitNode 0011AABB", "Published 2026-01-01 10:00:00"))
        .flatMap(ListReader.of(IP)::entries)
        .isEmpty();
    assertThatThrownBy(() -> IP.entries("192.0.2.1:65536")).hasMessageContaining("not an IP");
  }

  @Test
  void aBuilderCountsOverItsListsAndStartsEachAfresh() {
    List<String> rules = List.of("||a.example^", "/ads/*");
    Blocklist.Builder builder = Blocklist.builder(DOMAIN, 0.01).addLines(rules).addLines(rules);
    assertThat(builder.unappliedRules()).isEqualTo(2);
    assertThatThrownBy(() -> builder.addLines(List.of("/ads/*"))).hasMessageContaining("line 1");
  }

  @Test
  void anErrorPageMakesNoList() {
    Blocklist.Builder builder = Blocklist.builder(DOMAIN, 0.01).skipInvalid();
    assertThatThrownBy(builder.addLines(List.of("<html>", "Not Found"))::build)
        .hasMessageContaining("no valid entry");
  }

  @Property(seed = "1", tries = 2000)
  void anyLinesGiveDomainsOrAreRefused(@ForAll("jumbles") String list) {
    ListReader reader = ListReader.of(DOMAIN);
    for (String line : list.lines().toList()) {
      try {
        assertThat(reader.entries(line))
            .allMatch(entry -> KeyRule.DOMAIN.isPlainKey(entry, 0, entry.length));
      } catch (InvalidKeyException refused) {
        assertThat(refused).hasMessageStartingWith("\"");
      }
    }
  }

  @Provide
  Arbitrary<String> jumbles() {
    String pieces =
        "\n~\n~ ~ ~ ~a.b~.~@~*~(~)~;~#~\"~/~||~^~$~0.0.0.0~ CNAME ~ SOA ~ A ~$ORIGIN ~address=/"
            + "~local-zone: ~local-data: ~ deny~\u00a0";
    return Arbitraries.of(pieces.split("~", -1)).list().ofMaxSize(20).map(p -> String.join("", p));
  }

  private static void assertReads(String list, String labels, int unapplied) {
    ListReader reader = ListReader.of(DOMAIN);
    List<String> domains = new ArrayList<>();
    list.lines()
        .forEach(line -> reader.entries(line).forEach(e -> domains.add(new String(e, UTF_8))));
    reader.finish();
    domains.removeIf(entry -> entry.indexOf(Strength.SEPARATOR) >= 0);
    assertThat(domains).isEqualTo(Text.fields(labels).stream().map(l -> l + ".example").toList());
    assertThat(reader.unappliedRules()).isEqualTo(unapplied);
  }
}
