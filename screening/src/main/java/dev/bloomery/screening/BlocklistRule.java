package dev.bloomery.screening;

import dev.bloomery.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * What a blocklist lists, and what its entries cover. {@link Blocklist} is the easy way to use one;
 * the methods here put a list into a filter of any kind, or into Redis.
 *
 * <p>A line of a list becomes <i>entries</i>, which are added to the filter. A value becomes
 * <i>probes</i>: all the entries that would cover it. The value is listed if a probe is present.
 * Each probe can be a false positive, so the filter is given the asked rate divided by the most
 * probes that any value takes.
 */
public enum BlocklistRule {
  /** URLs, each of which covers its other spellings. */
  URL("url-blocklist/1", KeyRule.URL, 1),
  /** Addresses, and domains that cover every sender at or under them. */
  EMAIL("email-blocklist/1", KeyRule.EMAIL, 128),
  /** Domains, which cover their subdomains. {@link ListReader} knows their syntaxes. */
  DOMAIN("domain-blocklist/1", KeyRule.DOMAIN, 128),
  /** Addresses, CIDR networks and first-last ranges. */
  IP("ip-blocklist/1", KeyRule.IP, 128);

  /** Answers for one probe. */
  @FunctionalInterface
  public interface ProbeTest {
    /** Returns whether a slice is an entry. The array may change once this has returned. */
    boolean test(byte[] bytes, int offset, int length);
  }

  private final String id;
  private final KeyRule keyRule;
  private final int maxProbes;

  BlocklistRule(String id, KeyRule keyRule, int maxProbes) {
    this.id = id;
    this.keyRule = keyRule;
    this.maxProbes = maxProbes;
  }

  /** Returns the rule whose {@link #keys()} have this id. */
  public static Optional<BlocklistRule> forKeysId(String id) {
    return Arrays.stream(values()).filter(rule -> rule.id.equals(id)).findFirst();
  }

  /** Returns the keys for the filter that holds the entries. */
  public Keys<byte[]> keys() {
    return Keys.encoded(id);
  }

  /** Returns the rule for the values that are checked. */
  public KeyRule keyRule() {
    return keyRule;
  }

  /** Returns a bound on the number of probes for one value. */
  public int maxProbes() {
    return maxProbes;
  }

  /** Returns the rate that the filter needs for whole lookups to keep {@code lookupRate}. */
  public double filterRate(double lookupRate) {
    if (!(lookupRate > 0 && lookupRate < 1)) {
      throw new IllegalArgumentException("rate must be between 0 and 1, got " + lookupRate);
    }
    return lookupRate / maxProbes;
  }

  /** Returns the rate that whole lookups keep in a filter with {@code filterRate}. */
  public double lookupRate(double filterRate) {
    return Math.min(1, filterRate * maxProbes);
  }

  /**
   * Returns the entries of one line of a list: none for a comment or a blank line, and several for
   * a range or a line of a hosts file. A filter's capacity counts entries. This takes the line by
   * itself; give a whole list to a {@link ListReader}.
   *
   * @throws InvalidKeyException if any part of the line is not understood
   */
  public List<byte[]> entries(String line) {
    ListReader reader = ListReader.of(this);
    List<byte[]> entries = reader.entries(line);
    reader.finishAlone();
    // No one would see a count of rules left out.
    String content = ListLines.content(line);
    if (this == DOMAIN
        && reader.unappliedRules() > 0
        && !HostsFile.read(line, content, new ParsedLine())) {
      throw new InvalidKeyException(
          content, "is not a domain name with a dot, nor a rule that blocks one");
    }
    return entries;
  }

  /**
   * Returns the entries that would cover a value, narrowest first. A value is taken for what it
   * names: a URL for its host in a list of domains, and a cell of several addresses for each.
   *
   * @throws InvalidKeyException if the value names nothing that {@link #keyRule()} accepts
   */
  public List<byte[]> probes(String value) {
    List<byte[]> probes = new ArrayList<>();
    anyProbe(
        value,
        (bytes, offset, length) -> {
          probes.add(Arrays.copyOfRange(bytes, offset, offset + length));
          return false;
        });
    return probes;
  }

  /**
   * Tests a value's {@link #probes} without copying them, and stops at the first that passes:
   * {@code rule.anyProbe(value, filter::mightContain)}.
   *
   * @throws InvalidKeyException if the value names nothing that {@link #keyRule()} accepts
   */
  public boolean anyProbe(String value, ProbeTest test) {
    return Probes.any(this, ListExceptions.NONE, value, test);
  }

  /**
   * Does the same for a value that is a slice of UTF-8. Neither allocates for a plain ASCII value.
   *
   * @throws InvalidKeyException if the value names nothing that {@link #keyRule()} accepts
   */
  public boolean anyProbe(byte[] utf8, int offset, int length, ProbeTest test) {
    return Probes.any(this, ListExceptions.NONE, utf8, offset, length, test);
  }
}
