package dev.bloomery.screening;

import dev.bloomery.screening.internal.canonical.Addresses;
import dev.bloomery.screening.internal.canonical.Text;
import java.util.List;
import java.util.Set;

/** A line of a hosts file: an address, then the names that have it. */
final class HostsFile {
  /** The names that a hosts file has for the machine's own sake, which are not worth a warning. */
  private static final Set<String> BOILERPLATE =
      Set.of(
          "0.0.0.0",
          "broadcasthost",
          "ip6-allhosts",
          "ip6-allnodes",
          "ip6-allrouters",
          "ip6-localhost",
          "ip6-localnet",
          "ip6-loopback",
          "ip6-mcastprefix",
          "local",
          "localhost",
          "localhost.localdomain",
          "localhost4",
          "localhost4.localdomain4",
          "localhost6",
          "localhost6.localdomain6");

  private HostsFile() {}

  /** See {@link DomainSyntax#read}. */
  static boolean read(String unusedLine, String content, ParsedLine verdict) {
    List<String> fields = Text.fields(Text.before(content, '#'));
    if (fields.size() < 2) {
      return false;
    }
    // Compact lists shorten 0.0.0.0, as inet_aton allows.
    byte[] address = Addresses.tryParse(fields.get(0).equals("0") ? "0.0.0.0" : fields.get(0));
    if (address == null) {
      return false;
    }
    for (String name : fields.subList(1, fields.size())) {
      if (!BOILERPLATE.contains(Text.fold(name))) {
        map(name, address, verdict);
      }
    }
    return true;
  }

  /** Gives one machine's name an address. */
  static void map(String name, byte[] address, ParsedLine verdict) {
    if (ParsedLine.isSinkhole(address)) {
      verdict.blockHost(name);
    } else {
      verdict.skip();
    }
  }
}
