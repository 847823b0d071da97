package dev.bloomery.screening;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The syntax of published lists. A line that is not understood in full is refused, since guessing
 * would drop an entry or list something that its author did not mean.
 */
final class ListLines {
  /** What stands before a domain to say "and everything under it". */
  private static final List<String> DOMAIN_MARKS = List.of("*.", ".");

  private static final List<String> SENDER_MARKS = List.of("*@", "@");

  /** The names that a hosts file has for the machine's own sake. */
  private static final Set<String> HOSTS_BOILERPLATE =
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

  private static final Pattern ADBLOCK_COMMENT = Pattern.compile("!.*|\\[Adblock.*]");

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

  static List<String> domains(String content) {
    if (ADBLOCK_COMMENT.matcher(content).matches()) {
      return List.of();
    }
    List<String> fields = Text.fields(Text.before(content, '#'));
    if (fields.size() > 1 && Addresses.tryParse(fields.get(0)) != null) {
      return hosts(fields.subList(1, fields.size()));
    }
    if (content.startsWith("||") && content.endsWith("^")) {
      return List.of(domain(content.substring(2, content.length() - 1)));
    }
    return List.of(domain(withoutMark(content, SENDER_MARKS)));
  }

  private static List<String> hosts(List<String> names) {
    List<String> domains = new ArrayList<>();
    for (String name : names) {
      if (!HOSTS_BOILERPLATE.contains(Text.fold(name))) {
        domains.add(domain(name));
      }
    }
    return domains;
  }

  private static String domain(String name) {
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
