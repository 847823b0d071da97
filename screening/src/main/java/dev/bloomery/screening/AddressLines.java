package dev.bloomery.screening;

import dev.bloomery.screening.internal.canonical.Addresses;
import dev.bloomery.screening.internal.canonical.Defanged;
import dev.bloomery.screening.internal.canonical.Text;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A line of a list of addresses, with what publishers put around one: a count, a port, a name. */
final class AddressLines {
  private static final int MAX_PORT = 65_535;

  /** The lowest access level of an ipfilter.dat that lets a range through. */
  private static final int PERMITTED = 127;

  private static final Pattern COMMENT = Pattern.compile("#|(?<!\\S)//|(?<=\\s);");
  private static final Pattern COUNT_LAST = Pattern.compile("([^\\s,;]++)(?<![/-])[\\s,;]++\\d++");
  private static final Pattern COUNT_FIRST = Pattern.compile("\\d++\\s++(\\S++)");
  private static final Pattern COLUMN_GAP = Pattern.compile("[\\s,;|\"]++");

  /** A range, an access level and a name, as in ipfilter.dat. */
  private static final Pattern LEVELLED =
      Pattern.compile(
          "([\\d.:a-fA-F]++)(?:\\s*+-\\s*+|\\s++,\\s*+)([\\d.:a-fA-F]++)"
              + "(?:\\s++,|,(?=\\s*+\\d++\\s*+,))\\s*+(\\d{1,3}+)\\s*+(?:,.*+)?");

  /** The end of a line of the P2P format, which follows a name and a colon. */
  private static final Pattern NAMED_RANGE =
      Pattern.compile(":\\s*+([\\d.]{7,15}+\\s*+-\\s*+[\\d.]{7,15}+)\\s*+(?:$|[#;]|//)");

  /** Without brackets, the port of an IPv6 address could not be told from its last group. */
  private static final Pattern PORT = Pattern.compile("([\\d.]{7,15}+|\\[[^]]++]):(\\d{1,5})");

  private static final Pattern ADDRESS_LIKE = Pattern.compile("[\\d\\[:][^ ]*+|\\p{XDigit}++:.*+");

  /** The lines of Tor's exit list that describe a relay or the list, and give no address. */
  private static final Set<String> TOR_KEYWORDS =
      Set.of("@type", "Downloaded", "ExitNode", "LastStatus", "Published");

  private AddressLines() {}

  /** Returns the entries of a line, or null if it permits its range and does not block it. */
  static @Nullable List<byte[]> entries(String line) {
    String whole = Text.trim(line);
    try {
      return read(whole);
    } catch (InvalidKeyException refusal) {
      throw refusal.about(whole);
    }
  }

  private static @Nullable List<byte[]> read(String whole) {
    Matcher comment = COMMENT.matcher(whole);
    String written = comment.find() ? Text.trim(whole.substring(0, comment.start())) : whole;
    if (written.isEmpty()) {
      return List.of();
    }
    String text = Defanged.restore(written);
    Matcher levelled = LEVELLED.matcher(text);
    if (levelled.matches()) {
      List<byte[]> range = Networks.entries(levelled.group(1) + '-' + levelled.group(2));
      return Integer.parseInt(levelled.group(3)) < PERMITTED ? range : null;
    }
    // A name may hold any character, also one that starts a comment.
    Matcher named = NAMED_RANGE.matcher(whole);
    boolean hasName = text.indexOf('-') >= 0 || written.length() < whole.length();
    if (hasName && named.find() && !isEntry(text)) {
      return Networks.entries(named.group(1));
    }
    return plainEntries(text);
  }

  /** Returns whether a text is just an address, a network or a range. */
  static boolean isEntry(String text) {
    try {
      return ADDRESS_LIKE.matcher(text).matches() && !Networks.entries(withoutPort(text)).isEmpty();
    } catch (InvalidKeyException other) {
      return false;
    }
  }

  private static List<byte[]> plainEntries(String text) {
    List<String> fields = Text.fields(text);
    if (fields.size() > 1 && TOR_KEYWORDS.contains(fields.get(0))) {
      return List.of();
    }
    if (fields.size() > 1 && fields.get(0).equals("ExitAddress")) {
      return Networks.entries(fields.get(1));
    }
    String[] columns = COLUMN_GAP.split(text.startsWith("\"") ? text.substring(1) : text, 4);
    if (columns.length > 1 && isEntry(columns[0]) && isEntry(columns[1])) {
      return Networks.entries(joined(columns, text));
    }
    return Networks.entries(withoutPort(withoutCount(Text.trim(Text.before(text, ';')))));
  }

  /** Returns the range, or the network and its mask, that the first two columns give. */
  private static String joined(String[] columns, String text) {
    byte[] first = Addresses.tryParse(columns[0]);
    byte[] second = Addresses.tryParse(columns[1]);
    if (first == null || second == null) {
      throw severalEntries(text);
    }
    // A third column may be the range's netmask.
    boolean more = columns.length > 2 && isEntry(columns[2]) && !columns[2].startsWith("255.");
    if (first.length == Addresses.V4_BYTES && second.length == Addresses.V4_BYTES) {
      int start = ByteBuffer.wrap(first).getInt();
      int end = ByteBuffer.wrap(second).getInt();
      // Lists of reserved space have ranges that end at the very last address.
      if (isMask(end) && !(end == -1 && (start == 0 || start >>> 29 == 7))) {
        return columns[0] + '/' + columns[1];
      } else if ((start == 0 || start == 0x7F000001) && (end & 255) != 255) {
        throw new InvalidKeyException(text, "is a line of a hosts file, and not a range");
      }
    }
    if (more) {
      throw severalEntries(text);
    }
    return columns[0] + '-' + columns[1];
  }

  private static boolean isMask(int address) {
    return address >>> 24 == 255 && (~address & (~address + 1)) == 0;
  }

  private static InvalidKeyException severalEntries(String text) {
    return new InvalidKeyException(text, "is not one entry or range: give each its own line");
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
