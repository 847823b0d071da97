package dev.bloomery.screening;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.screening.internal.canonical.Defanged;
import dev.bloomery.screening.internal.canonical.Domains;
import dev.bloomery.screening.internal.canonical.Emails;
import dev.bloomery.screening.internal.canonical.Mentions;
import dev.bloomery.screening.internal.canonical.Text;
import dev.bloomery.screening.internal.canonical.Urls;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What all lists share: comments, and lines that hold one URL, sender or domain. */
final class ListLines {
  /** What stands before a domain to say "and everything under it". */
  private static final List<String> DOMAIN_MARKS = List.of("*.", ".");

  private static final List<String> SENDER_MARKS = List.of("*@", "@");

  /** A space in a URL stands for %20, unless another column or another URL follows it. */
  private static final Pattern SECOND_VALUE = Pattern.compile("\\t|\\s[a-zA-Z]++\\[?://");

  private ListLines() {}

  /** Trims a line and drops its comment: a # or ; at the start, or after white space. */
  static String content(String line) {
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if ((c == '#' || c == ';') && (i == 0 || Text.isSpace(line.charAt(i - 1)))) {
        return Text.trim(line.substring(0, i));
      }
    }
    return Text.trim(line);
  }

  /** Returns a line's URL, which without a scheme is one under http and one under https. */
  static List<String> urls(String content) {
    if (SECOND_VALUE.matcher(content).find()) {
      throw new InvalidKeyException(content, "is not one URL: give each its own line");
    }
    try {
      return Mentions.withScheme(Defanged.restore(content)).stream().map(Urls::canonical).toList();
    } catch (InvalidKeyException refusal) {
      throw refusal.about(content);
    }
  }

  static List<byte[]> utf8(List<String> entries) {
    List<byte[]> encoded = new ArrayList<>(entries.size());
    for (String entry : entries) {
      encoded.add(entry.getBytes(UTF_8));
    }
    return encoded;
  }

  /** Returns the address, or the domain, that a line of an e-mail list names. */
  static String sender(String written) {
    String content = Defanged.restore(written);
    String domain = withoutDomainMark(withoutSenderMark(content));
    // A bare word is far more often a heading, such as "email", than a top-level domain.
    boolean isDomain = domain.length() < content.length() || domain.indexOf('.') >= 0;
    return isDomain && domain.indexOf('@') < 0
        ? Domains.canonical(domain)
        : Emails.canonical(content);
  }

  static String plainDomain(String content) {
    return domain(withoutSenderMark(content));
  }

  static String domain(String name) {
    return Domains.canonical(withoutDomainMark(name));
  }

  static String withoutDomainMark(String name) {
    return withoutMark(name, DOMAIN_MARKS);
  }

  static String withoutSenderMark(String name) {
    return withoutMark(name, SENDER_MARKS);
  }

  private static String withoutMark(String text, List<String> marks) {
    for (String mark : marks) {
      if (text.startsWith(mark) && text.length() > mark.length()) {
        return text.substring(mark.length());
      }
    }
    return text;
  }
}
