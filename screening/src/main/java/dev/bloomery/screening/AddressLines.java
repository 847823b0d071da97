package dev.bloomery.screening;

import dev.bloomery.screening.internal.canonical.Text;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of a list of addresses, with what publishers put around one: a count, a port, a date. */
final class AddressLines {
  private static final int MAX_PORT = 65_535;
  private static final Pattern COUNT_LAST = Pattern.compile("([^\\s,;]++)(?<![/-])[\\s,;]++\\d++");
  private static final Pattern COUNT_FIRST = Pattern.compile("\\d++\\s++(\\S++)");

  /** Without brackets, the port of an IPv6 address could not be told from its last group. */
  private static final Pattern PORT = Pattern.compile("([\\d.]{7,15}+|\\[[^]]++]):(\\d{1,5})");

  /** The lines of Tor's exit list that describe a relay or the list, and give no address. */
  private static final Set<String> TOR_KEYWORDS =
      Set.of("@type", "Downloaded", "ExitNode", "LastStatus", "Published");

  private AddressLines() {}

  static List<byte[]> entries(String content) {
    String text = Text.trim(Text.before(content, '#'));
    List<String> fields = Text.fields(text);
    if (fields.size() > 1 && TOR_KEYWORDS.contains(fields.get(0))) {
      return List.of();
    }
    if (fields.size() > 1 && fields.get(0).equals("ExitAddress")) {
      return Networks.entries(fields.get(1));
    }
    return Networks.entries(withoutPort(withoutCount(text)));
  }

  private static String withoutCount(String text) {
    Matcher last = COUNT_LAST.matcher(text);
    if (last.matches()) {
      return last.group(1);
    }
    Matcher first = COUNT_FIRST.matcher(text);
    return first.matches() ? first.group(1) : text;
  }

  private static String withoutPort(String text) {
    Matcher port = PORT.matcher(text);
    return port.matches() && Integer.parseInt(port.group(2)) <= MAX_PORT ? port.group(1) : text;
  }
}
