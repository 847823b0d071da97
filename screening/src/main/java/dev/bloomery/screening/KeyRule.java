package dev.bloomery.screening;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Keys;
import java.util.Arrays;
import java.util.Optional;

/**
 * Gives every spelling of a word, URL, e-mail address, domain or IP address the same key.
 *
 * <pre>{@code
 * BloomFilter<String> seen = BloomFilter.create(KeyRule.URL.keys(), 1_000_000, 1e-6);
 * seen.add("HTTP://Example.com:80/a/../b#top");
 * seen.mightContain("http://example.com/b"); // true
 * }</pre>
 *
 * <p>A rule gives the same bytes on every JDK and in every locale, and never uses the network. All
 * of them ignore white space around a value. A key stands for itself alone; for a domain that
 * covers its subdomains, or a range of addresses, see {@link Blocklist}.
 */
public enum KeyRule {
  /** A word or phrase, normalised and case-folded (Unicode's NFKC_Casefold). Accents stay. */
  WORD("word/1"),
  /** A URL with a scheme and a host, normalised as in RFC 3986 and without its fragment. */
  URL("url/1"),
  /** An e-mail address, case-folded and without a display name. */
  EMAIL("email/1"),
  /** A domain name in lower-case ASCII (UTS #46), without a trailing dot. */
  DOMAIN("domain/1"),
  /** An IPv4 or IPv6 address. An IPv4-mapped address is the IPv4 address. */
  IP("ip/1");

  @SuppressWarnings("ImmutableEnumChecker") // Keys are immutable.
  private final Keys<String> keys;

  KeyRule(String id) {
    keys = Keys.of(id, value -> canonical(value).getBytes(UTF_8));
  }

  /** Returns the rule whose {@link #keys()} have this id. */
  public static Optional<KeyRule> forKeysId(String id) {
    return Arrays.stream(values()).filter(rule -> rule.keys.id().equals(id)).findFirst();
  }

  /**
   * Returns keys that encode a value as the UTF-8 of its {@link #canonical} form. A filter with
   * these keys throws {@link InvalidKeyException} for a value that has none.
   */
  public Keys<String> keys() {
    return keys;
  }

  /**
   * Returns the one spelling that stands for all of a value's spellings.
   *
   * @throws InvalidKeyException if the value is blank, or not of this kind
   */
  public String canonical(String value) {
    return switch (this) {
      case WORD -> word(value);
      case URL -> Urls.canonical(value);
      case EMAIL -> Emails.canonical(value);
      case DOMAIN -> Domains.canonical(value);
      case IP -> Addresses.canonical(value);
    };
  }

  private static String word(String value) {
    String word = Text.trim(Text.fold(value));
    if (word.isEmpty()) {
      throw new InvalidKeyException(value, "is not a word: it is blank");
    }
    return word;
  }
}
