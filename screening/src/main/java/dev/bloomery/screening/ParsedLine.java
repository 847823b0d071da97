package dev.bloomery.screening;

import dev.bloomery.screening.internal.canonical.Addresses;
import dev.bloomery.screening.internal.canonical.Domains;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one line of a list of domains comes to: the domains it blocks or lets through. */
final class ParsedLine {
  final List<String> domains = new ArrayList<>(1);

  /** The domains that it lets through, each as a {@link ListExceptions#line}. */
  final List<String> passes = new ArrayList<>();

  HostRule.@Nullable Parsed hostRule;
  long unapplied;

  /** Lets a domain through. One for the root, or for an address, is only counted. */
  void pass(String name, int flags) {
    String domain = Domains.tryCanonical(ListLines.withoutDomainMark(name));
    if (domain == null) {
      skip();
    } else {
      passes.add(ListExceptions.line(domain, flags));
    }
  }

  /** Blocks a domain and all under it. Generated lists hold stray addresses, which are no names. */
  void block(String name) {
    if (name.equals(".") || name.equals("*") || Addresses.tryParse(name) != null) {
      skip();
    } else {
      domains.add(ListLines.domain(name));
    }
  }

  /** Blocks the name of one machine. Without a dot it would stand for a top-level domain. */
  void blockHost(String name) {
    int before = domains.size();
    block(name);
    if (domains.size() > before && domains.get(before).indexOf('.') < 0) {
      domains.remove(before);
      skip();
    }
  }

  void skip() {
    unapplied++;
  }

  /** Returns whether giving a name this address blocks it: no other machine ever answers there. */
  static boolean isSinkhole(byte[] address) {
    byte[] bytes = Addresses.unmapped(address);
    int last = bytes.length - 1;
    if (bytes.length == Addresses.V4_BYTES) {
      return bytes[0] == 0 || bytes[0] == 127 || Arrays.equals(bytes, new byte[] {-1, -1, -1, -1});
    }
    return Arrays.equals(bytes, 0, last, new byte[last], 0, last) && (bytes[last] & ~1) == 0;
  }
}
