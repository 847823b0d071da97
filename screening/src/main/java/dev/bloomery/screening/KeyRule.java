package dev.bloomery.screening;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Keys;
import dev.bloomery.screening.internal.canonical.Addresses;
import dev.bloomery.screening.internal.canonical.AsciiKeys;
import dev.bloomery.screening.internal.canonical.Domains;
import dev.bloomery.screening.internal.canonical.Emails;
import dev.bloomery.screening.internal.canonical.Text;
import dev.bloomery.screening.internal.canonical.Urls;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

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

  /** The most characters in a word, a local part or a domain that is not all ASCII. */
  public static final int MAX_LENGTH = Text.MAX_LENGTH;

  /** A record and not a lambda, so that serialized keys do not depend on the compiler. */
  private record Encoder(KeyRule rule) implements Function<String, byte[]>, Serializable {
    @Override
    public byte[] apply(String value) {
      return rule.canonical(value).getBytes(UTF_8);
    }
  }

  @SuppressWarnings("ImmutableEnumChecker") // Keys are immutable.
  private final Keys<String> keys;

  KeyRule(String id) {
    keys = Keys.of(id, new Encoder(this));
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
   * @throws InvalidKeyException if the value is blank, too long, or not of this kind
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

  /**
   * Returns true only if a slice of UTF-8 is its own key, so that it can be hashed where it is.
   * Most values in lower-case ASCII are. After false, encode the value with {@link #keys()}.
   */
  public boolean isPlainKey(byte[] utf8, int offset, int length) {
    int end = Objects.checkFromIndexSize(offset, length, utf8.length) + length;
    return switch (this) {
      case WORD -> AsciiKeys.isWord(utf8, offset, end);
      case URL -> AsciiKeys.isUrl(utf8, offset, end);
      case EMAIL -> AsciiKeys.isEmail(utf8, offset, end);
      case DOMAIN -> AsciiKeys.isDomain(utf8, offset, end);
      case IP -> AsciiKeys.isAddress(utf8, offset, end);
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
