package dev.bloomery.screening;

import dev.bloomery.screening.internal.canonical.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A response policy zone (RPZ, draft-vixie-dnsop-dns-rpz) in the master file syntax of RFC 1035. A
 * record's owner, less the zone's own name, is the domain that the record is about. Every action
 * that withholds or replaces the true answer blocks it.
 */
final class PolicyZone implements DomainSyntax {
  /** Stands for the zone's name, which a file may leave to the server's configuration. */
  private static final String UNNAMED = "@";

  private static final int MAX_FIELDS = 100;
  private static final Pattern FIELD =
      Pattern.compile(";.*|(?<!\\S)#.*|[()]|\"(?:[^\"\\\\]++|\\\\.)*+\"|[^\\s;()]++");
  private static final Set<String> DIRECTIVES = Set.of("$GENERATE", "$INCLUDE", "$ORIGIN", "$TTL");

  /** These end an owner that is about a client, an answer or a name server, and not a domain. */
  private static final Set<String> OTHER_TRIGGERS =
      Set.of("rpz-client-ip", "rpz-ip", "rpz-nsdname", "rpz-nsip");

  private static final Set<String> UPKEEP_TYPES =
      Set.of("DNSKEY", "DS", "NS", "NSEC", "NSEC3", "NSEC3PARAM", "RRSIG", "ZONEMD");

  private String zone = UNNAMED;
  private String origin = UNNAMED;
  private String owner = UNNAMED;
  private boolean seen;

  // The record being read, which parentheses may spread over lines.
  private final List<String> fields = new ArrayList<>();
  private boolean indented;
  private boolean open;

  @Override
  public boolean read(String line, String content, ParsedLine verdict) {
    if (!open) {
      if (content.startsWith("!") || Text.fields(content).size() < 2) {
        return false;
      }
      fields.clear();
      indented = line.startsWith(" ") || line.startsWith("\t");
    }
    boolean continued = open;
    split(Text.trim(line));
    if (open) {
      open = continued || (fields.size() > 0 && seen) || fields.contains("soa");
      checkLength();
      return open;
    }
    boolean known = !fields.isEmpty() && (readDirective(verdict) || readRecord(verdict));
    if (continued && !known) {
      throw new InvalidKeyException(String.join(" ", fields), "is not a DNS record");
    }
    seen |= known;
    return known;
  }

  boolean isInsideRecord() {
    return open;
  }

  void finish() {
    if (open) {
      throw unclosed();
    }
  }

  private void split(String line) {
    for (Matcher matcher = FIELD.matcher(line); matcher.find(); ) {
      String field = matcher.group();
      switch (field.charAt(0)) {
        case ';', '#' -> {}
        case '(' -> open = true;
        case ')' -> open = false;
        default -> fields.add(field.toLowerCase(Locale.ROOT));
      }
    }
  }

  private void checkLength() {
    if (open && fields.size() > MAX_FIELDS) {
      throw unclosed();
    }
  }

  private InvalidKeyException unclosed() {
    open = false;
    return new InvalidKeyException(String.join(" ", fields), "has a ( that is not closed");
  }

  private boolean readDirective(ParsedLine verdict) {
    String directive = fields.get(0).toUpperCase(Locale.ROOT);
    if (!DIRECTIVES.contains(directive) || fields.size() < 2) {
      return false;
    }
    if (directive.equals("$ORIGIN")) {
      origin = absolute(fields.get(1));
      if (zone.equals(UNNAMED) && fields.get(1).endsWith(".")) {
        zone = origin;
      }
    } else if (!directive.equals("$TTL")) {
      verdict.skip();
    }
    return true;
  }

  private boolean readRecord(ParsedLine verdict) {
    // An indented record has the owner of the one before.
    ZoneRecord record = indented ? ZoneRecord.parse(fields, 0) : null;
    if (record == null) {
      record = ZoneRecord.parse(fields, 1);
      if (record == null) {
        return false;
      }
      owner = absolute(fields.get(0));
    } else if (owner.equals(UNNAMED)) {
      owner = origin;
    }
    if (record.type().equals("SOA")) {
      zone = owner;
    } else if (!owner.equals(zone) && !UPKEEP_TYPES.contains(record.type())) {
      apply(record, domainOf(owner), verdict);
    }
    return true;
  }

  private static void apply(ZoneRecord record, String domain, ParsedLine verdict) {
    String lastLabel = domain.substring(domain.lastIndexOf('.') + 1);
    if (OTHER_TRIGGERS.contains(lastLabel)) {
      verdict.skip();
    } else if (passes(record, domain)) {
      verdict.pass(domain, ListExceptions.PASS << (domain.startsWith("*.") ? 1 : 0));
    } else if (blocks(record)) {
      verdict.block(domain);
    } else {
      verdict.skip();
    }
  }

  /** A name that points at itself is the older way to write rpz-passthru. */
  private static boolean passes(ZoneRecord record, String domain) {
    return record.type().equals("CNAME")
        && List.of("rpz-passthru.", "rpz-passthru", domain + '.').contains(record.data().get(0));
  }

  private static boolean blocks(ZoneRecord record) {
    if (!record.type().equals("CNAME")) {
      return record.isAddress();
    }
    String target = record.data().get(0);
    boolean special = target.startsWith("rpz-") && target.indexOf('.') >= target.length() - 1;
    return !special || target.equals("rpz-drop.");
  }

  private String absolute(String name) {
    if (name.equals("@")) {
      return origin;
    }
    return name.endsWith(".") ? name : name + (origin.equals(".") ? "" : ".") + origin;
  }

  /** A full name outside the zone can only have been meant as it stands. */
  private String domainOf(String name) {
    String suffix = name.endsWith('.' + zone) ? '.' + zone : name.endsWith(".") ? "." : ".@";
    return name.substring(0, Math.max(0, name.length() - suffix.length()));
  }
}
