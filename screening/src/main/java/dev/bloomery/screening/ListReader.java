package dev.bloomery.screening;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads one published list, a line at a time and in order. For one thread.
 *
 * <pre>{@code
 * ListReader reader = ListReader.of(BlocklistRule.DOMAIN);
 * for (String line : lines) {
 *   filter.addAll(reader.entries(line));
 * }
 * reader.finish();
 * }</pre>
 *
 * <p>A list of domains may be plain, a hosts file, Adblock rules, a configuration of dnsmasq or
 * unbound, or a response policy zone; its lines show which. A line that is not understood in full
 * is refused, since guessing would drop an entry or list something that its author did not mean.
 */
public final class ListReader {
  /** Lines that turned out to be invalid only at the list's end, and the first of them. */
  public record Faults(long count, long line, InvalidKeyException first) {}

  private final BlocklistRule rule;
  private final @Nullable ListSet set;
  private final boolean holdsNames;
  private @Nullable DomainLines domains;
  private long unappliedRules;

  ListReader(BlocklistRule rule, @Nullable ListSet set, boolean holdsNames) {
    this.holdsNames = holdsNames;
    this.rule = rule;
    this.set = set;
  }

  /** Starts on a list whose exceptions are only counted. A {@link ListSet}'s readers keep them. */
  public static ListReader of(BlocklistRule rule) {
    return new ListReader(rule, null, false);
  }

  /** Returns what to tell a user about a number of {@link #unappliedRules}. */
  public static String warning(long unappliedRules) {
    return unappliedRules
        + (unappliedRules == 1 ? " rule was" : " rules were")
        + " not applied: only those about a whole domain or range are, and not paths, conditions,"
        + " element hiding, included files, local names, addresses among names, or bare"
        + " words (.word blocks a top-level domain)";
  }

  /**
   * Returns the entries of the next line, which may have none.
   *
   * @throws InvalidKeyException if the line is not understood; reading can go on after it
   */
  public List<byte[]> entries(String line) {
    if (rule == BlocklistRule.DOMAIN) {
      if (domains == null) {
        domains = new DomainLines(holdsNames);
      }
      return take(domains.read(line));
    }
    String content = ListLines.content(line);
    if (content.isEmpty()) {
      return List.of();
    } else if (rule != BlocklistRule.IP) {
      return ListLines.utf8(
          rule == BlocklistRule.URL ? ListLines.urls(content) : List.of(ListLines.sender(content)));
    }
    List<byte[]> networks = AddressLines.entries(line);
    if (networks != null) {
      return networks;
    }
    ParsedLine permitted = new ParsedLine();
    permitted.skip();
    return take(permitted);
  }

  private List<byte[]> take(ParsedLine line) {
    unappliedRules += line.unapplied;
    if (set != null) {
      return ListLines.utf8(set.take(line));
    }
    HostRule.Parsed parsed = line.hostRule;
    if (parsed != null && parsed.blocks()) {
      // Without exceptions a wildcard cannot spare its own name.
      return ListLines.utf8(parsed.rule().strength().entries(parsed.rule().domain()));
    }
    unappliedRules += line.passes.size() + (parsed == null ? 0 : 1);
    return ListLines.utf8(line.domains);
  }

  /**
   * Ends the list.
   *
   * @throws InvalidKeyException if it was cut off inside a record of several lines, or had lines
   *     that only an Adblock list may have and was none; the message gives the line's number
   */
  public void finish() {
    Faults faults = end().orElse(null);
    if (faults != null) {
      throw new InvalidKeyException("line " + faults.line + ": ", faults.first);
    }
  }

  /** Ends a list of one line, whose number would say nothing. */
  void finishAlone() {
    Faults faults = end().orElse(null);
    if (faults != null) {
      throw faults.first;
    }
  }

  /** Like {@link #finish}, for a caller that may skip invalid lines. */
  public Optional<Faults> end() {
    if (domains != null && set != null) {
      set.takeLate(domains.finish());
    }
    return Optional.ofNullable(domains == null ? null : domains.faults());
  }

  /** Returns how many rules so far were understood, but block no whole domain. */
  public long unappliedRules() {
    return unappliedRules;
  }
}
