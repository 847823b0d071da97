package dev.bloomery.screening;

import dev.bloomery.screening.internal.canonical.Addresses;
import dev.bloomery.screening.internal.canonical.Text;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What follows the owner's name in a DNS record (RFC 1035, 5.1), less its lifetime and class. */
record ZoneRecord(String type, List<String> data) {
  private static final Set<String> CLASSES = Set.of("CH", "HS", "IN");
  private static final Set<String> TYPES =
      Set.of(
          "A",
          "AAAA",
          "CAA",
          "CNAME",
          "DNAME",
          "DNSKEY",
          "DS",
          "HINFO",
          "HTTPS",
          "MX",
          "NAPTR",
          "NS",
          "NSEC",
          "NSEC3",
          "NSEC3PARAM",
          "PTR",
          "RRSIG",
          "SOA",
          "SRV",
          "SVCB",
          "TXT",
          "ZONEMD");

  /** Returns the record that starts at a field, or null if none does. */
  static @Nullable ZoneRecord parse(List<String> fields, int from) {
    // The lifetime and the class are optional, and come in either order.
    for (int i = from; i <= from + 2 && i < fields.size() - 1; i++) {
      String field = fields.get(i).toUpperCase(Locale.ROOT);
      if (TYPES.contains(field)) {
        ZoneRecord record = new ZoneRecord(field, fields.subList(i + 1, fields.size()));
        return record.isWellFormed() ? record : null;
      }
      if (!CLASSES.contains(field) && !isLifetime(field)) {
        return null;
      }
    }
    return null;
  }

  boolean isAddress() {
    return type.equals("A") || type.equals("AAAA");
  }

  private boolean isWellFormed() {
    if (isAddress()) {
      return data.size() == 1 && Addresses.tryParse(data.get(0)) != null;
    }
    return data.size() == 1 || !(type.equals("CNAME") || type.equals("NS"));
  }

  /** Seconds, or BIND's units as in 1H30M. */
  private static boolean isLifetime(String field) {
    return Text.isDigit(field.charAt(0))
        && field.chars().allMatch(c -> "0123456789SMHDW".indexOf(c) >= 0);
  }
}
