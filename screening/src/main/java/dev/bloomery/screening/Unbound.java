package dev.bloomery.screening;

import dev.bloomery.screening.internal.canonical.Addresses;
import dev.bloomery.screening.internal.canonical.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The statements of unbound.conf. A {@code local-zone} blocks if its type keeps queries from being
 * resolved, and {@code local-data} blocks as a line of a hosts file does.
 */
final class Unbound implements DomainSyntax {
  private static final Pattern KEYWORD = Pattern.compile("[a-z][a-z0-9-]*+:(?=[\\s\"']|$)");
  private static final Pattern TOKEN = Pattern.compile("#.*|\"[^\"]*+\"|'[^']*+'|[^\\s\"'#]++|\\S");

  private static final Set<String> BLOCKING_TYPES =
      Set.of(
          "always_deny",
          "always_nodata",
          "always_null",
          "always_nxdomain",
          "always_refuse",
          "deny",
          "inform_deny",
          "inform_redirect",
          "redirect",
          "refuse",
          "static");

  /** These resolve a zone although one around it is blocked. */
  private static final Set<String> RESOLVING_TYPES =
      Set.of("always_transparent", "inform", "transparent", "typetransparent");

  /** These withhold one type of address, or leave the answer to another zone. */
  private static final Set<String> OTHER_TYPES =
      Set.of(
          "block_a",
          "block_a_wdata",
          "block_aaaa",
          "block_aaaa_wdata",
          "ipset",
          "nodefault",
          "noview");

  /** Statements that send queries or the reader elsewhere. The rest are settings, not rules. */
  private static final Set<String> OTHER_RULES =
      Set.of("auth-zone:", "forward-zone:", "include:", "local-data-ptr:", "rpz:", "stub-zone:");

  private static final Set<String> OPENINGS =
      Set.of("local-data:", "local-zone:", "server:", "view:");

  private boolean seen;

  @Override
  public boolean read(String line, String content, ParsedLine verdict) {
    Matcher keyword = KEYWORD.matcher(content);
    if (!keyword.lookingAt()) {
      return false;
    }
    seen |= OPENINGS.contains(keyword.group()) || OTHER_RULES.contains(keyword.group());
    if (!seen) {
      return false;
    }
    List<String> tokens = tokens(Text.trim(line));
    for (int i = 0; i < tokens.size(); i++) {
      String token = tokens.get(i);
      if (token.equals("local-zone:")) {
        readZone(argument(tokens, i + 1, content), argument(tokens, i + 2, content), verdict);
      } else if (token.equals("local-data:")) {
        readData(argument(tokens, i + 1, content), verdict);
      } else if (OTHER_RULES.contains(token)) {
        verdict.skip();
      }
    }
    return true;
  }

  private static void readZone(String zone, String type, ParsedLine verdict) {
    if (BLOCKING_TYPES.contains(type)) {
      verdict.block(zone);
    } else if (RESOLVING_TYPES.contains(type)) {
      verdict.pass(zone, ListExceptions.ZONE);
    } else if (OTHER_TYPES.contains(type)) {
      verdict.skip();
    } else {
      throw new InvalidKeyException(type, "is not a type of local-zone, such as always_nxdomain");
    }
  }

  private static void readData(String data, ParsedLine verdict) {
    List<String> fields = Text.fields(Text.before(data, ';'));
    ZoneRecord record = fields.isEmpty() ? null : ZoneRecord.parse(fields, 1);
    if (record == null) {
      throw new InvalidKeyException(data, "is not a record, such as \"ads.example A 0.0.0.0\"");
    }
    if (record.isAddress()) {
      HostsFile.map(fields.get(0), Addresses.parse(record.data().get(0)), verdict);
    } else {
      verdict.skip();
    }
  }

  private static String argument(List<String> tokens, int index, String content) {
    if (index >= tokens.size()) {
      throw new InvalidKeyException(content, "is not a whole statement: its end is missing");
    }
    return tokens.get(index);
  }

  private static List<String> tokens(String line) {
    List<String> tokens = new ArrayList<>();
    for (Matcher matcher = TOKEN.matcher(line); matcher.find(); ) {
      String token = matcher.group();
      boolean quoted = token.startsWith("\"") || token.startsWith("'");
      if (quoted && token.length() == 1) {
        throw new InvalidKeyException(line, "has a quote that is not closed");
      }
      if (!token.startsWith("#")) {
        tokens.add(quoted ? token.substring(1, token.length() - 1) : token);
      }
    }
    return tokens;
  }
}
