package dev.bloomery.screening;

import dev.bloomery.screening.internal.canonical.Addresses;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The options of dnsmasq. {@code server=/domain/} and its synonym {@code local} block if no server
 * follows, and {@code address=/domain/} blocks unless it gives the address of a real machine.
 */
final class Dnsmasq implements DomainSyntax {
  private static final Pattern OPTION = Pattern.compile("([a-z][a-z0-9-]*+)\\s*+=\\s*+(.*)");
  private static final Set<String> DOMAIN_OPTIONS = Set.of("address", "local", "server");

  /** Those that show a list to be dnsmasq's. After one of either set, any option may follow. */
  private static final Set<String> OTHER_OPTIONS =
      Set.of(
          "addn-hosts",
          "bogus-nxdomain",
          "cache-size",
          "cname",
          "conf-dir",
          "conf-file",
          "host-record",
          "ignore-address",
          "interface",
          "ipset",
          "listen-address",
          "nftset",
          "port",
          "rev-server");

  private boolean seen;

  @Override
  public boolean read(String line, String content, ParsedLine verdict) {
    Matcher option = OPTION.matcher(content);
    if (!option.matches()) {
      return false;
    }
    String name = option.group(1);
    String value = option.group(2);
    seen |= DOMAIN_OPTIONS.contains(name) || OTHER_OPTIONS.contains(name);
    if (name.equals("address") || (DOMAIN_OPTIONS.contains(name) && value.startsWith("/"))) {
      readDomains(name, value, content, verdict);
    } else if (seen) {
      verdict.skip();
    }
    return seen;
  }

  private static void readDomains(String option, String value, String content, ParsedLine verdict) {
    int end = value.lastIndexOf('/');
    if (end < 1 || !value.startsWith("/")) {
      throw new InvalidKeyException(
          content, "is not a dnsmasq rule: write " + option + "=/DOMAIN/");
    }
    String answer = value.substring(end + 1);
    if (answer.equals("#") && !option.equals("address")) {
      // The usual servers answer for these, whatever is said of the domains around them.
      for (String domain : value.substring(1, end).split("/", -1)) {
        verdict.pass(
            domain, domain.startsWith("*.") ? ListExceptions.PASS << 1 : ListExceptions.ZONE);
      }
      return;
    } else if (!answer.isEmpty() && !(option.equals("address") && isNullAnswer(answer))) {
      verdict.skip();
      return;
    }
    for (String domain : value.substring(1, end).split("/", -1)) {
      if (domain.isEmpty() || domain.equals("#") || domain.equals("*")) {
        // These stand for all names without a dot, and for all names.
        verdict.skip();
      } else if (domain.startsWith("*") && !domain.startsWith("*.")) {
        // This also matches longer labels that end alike, which no entry can.
        verdict.blockHost(domain.substring(1));
        verdict.skip();
      } else {
        verdict.block(domain);
      }
    }
  }

  private static boolean isNullAnswer(String answer) {
    return answer.equals("#") || ParsedLine.isSinkhole(Addresses.parse(answer));
  }
}
