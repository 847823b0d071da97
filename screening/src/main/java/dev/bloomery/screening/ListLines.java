package dev.bloomery.screening;

import dev.bloomery.screening.internal.canonical.Domains;
import dev.bloomery.screening.internal.canonical.Emails;
import dev.bloomery.screening.internal.canonical.Text;
import dev.bloomery.screening.internal.canonical.Urls;
import java.util.List;

/** What all lists share: comments, and lines that hold one URL, sender or domain. */
final class ListLines {
  /** What stands before a domain to say "and everything under it". */
  private static final List<String> DOMAIN_MARKS = List.of("*.", ".");

  private static final List<String> SENDER_MARKS = List.of("*@", "@");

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

  static String url(String content) {
    if (Text.fields(content).size() > 1) {
      throw new InvalidKeyException(content, "is not one URL: write a space inside one as %20");
    }
    return Urls.canonical(content);
  }

  /** Returns the address, or the domain, that a line of an e-mail list names. */
  static String sender(String content) {
    String unmarked = withoutMark(content, SENDER_MARKS);
    String domain = withoutMark(unmarked, DOMAIN_MARKS);
    // A bare word is far more often a heading, such as "email", than a top-level domain.
    boolean isDomain = domain.length() < content.length() || domain.indexOf('.') >= 0;
    return isDomain && domain.indexOf('@') < 0
        ? Domains.canonical(domain)
        : Emails.canonical(content);
  }

  static String plainDomain(String content) {
    return domain(withoutMark(content, SENDER_MARKS));
  }

  static String domain(String name) {
    return Domains.canonical(withoutMark(name, DOMAIN_MARKS));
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
