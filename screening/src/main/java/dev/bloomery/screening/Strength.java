package dev.bloomery.screening;

import java.util.EnumSet;
import java.util.List;

/**
 * How much it takes to lift a rule that blocks a domain.
 *
 * <p>A rule above {@link #PLAIN} stores the domain, and the domain with the suffix {@code $1} and
 * so on up to its own rank. Where an exception applies, a lookup asks for the weakest rank that
 * withstands it. That is still one probe for each parent, and a false positive can only block.
 */
enum Strength {
  /** A name by itself, or {@code ||name^}. */
  PLAIN(0),
  /** Any other Adblock rule, which the {@code $badfilter} of a plain one leaves alone. */
  QUALIFIED(1),
  /** {@code $important}, which withstands a plain exception. */
  IMPORTANT(2),
  /** {@code $dnsrewrite}, which withstands an important one too. */
  REWRITE(3);

  static final char SEPARATOR = '$';

  /** Stands in the place of the rank in the one entry of a rule for subdomains alone. */
  static final char WILDCARD = '*';

  /** Its number in stored entries. */
  final int rank;

  Strength(int rank) {
    this.rank = rank;
  }

  /** Returns the entry that says that a rule for this domain is at least so strong. */
  String entry(String domain) {
    return this == PLAIN ? domain : domain + SEPARATOR + rank;
  }

  /** Returns the entries of a rule of this strength. */
  List<String> entries(String domain) {
    return this == PLAIN
        ? List.of(domain)
        : EnumSet.range(PLAIN, this).stream().map(each -> each.entry(domain)).toList();
  }

  Strength atLeast(Strength other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
