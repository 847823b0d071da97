package dev.bloomery.screening;

import dev.bloomery.screening.internal.canonical.Domains;
import dev.bloomery.screening.internal.canonical.Text;
import java.util.List;

/** The lines of one list of domains, each of which goes to the first syntax that knows it. */
final class DomainLines {
  private final PolicyZone zone = new PolicyZone();
  private final Adblock adblock = new Adblock();
  private final List<DomainSyntax> syntaxes =
      List.of(zone, HostsFile::read, new Dnsmasq(), new Unbound(), adblock);
  private long unappliedRules;

  /** Reads a line that stands alone, where no one would see a count of rules left out. */
  static List<String> readAlone(String line) {
    ParsedLine verdict = new ParsedLine();
    String content = ListLines.content(line);
    if (HostsFile.read(line, content, verdict)) {
      return verdict.domains;
    }
    DomainLines list = new DomainLines();
    List<String> domains = list.read(line);
    list.finish();
    if (list.unappliedRules > 0) {
      throw new InvalidKeyException(content, "is not a domain name, nor a rule that blocks one");
    }
    return domains;
  }

  List<String> read(String line) {
    String content = ListLines.content(line);
    ParsedLine verdict = new ParsedLine();
    if (!readBySyntax(line, content, verdict) && !content.isEmpty()) {
      verdict.domains.add(ListLines.plainDomain(content));
    }
    unappliedRules += verdict.unapplied;
    return verdict.domains;
  }

  void finish() {
    zone.finish();
  }

  long unappliedRules() {
    return unappliedRules;
  }

  private boolean readBySyntax(String line, String content, ParsedLine verdict) {
    if (!zone.isInsideRecord() && isBareName(content)) {
      return adblock.readFragment(content, verdict);
    }
    for (DomainSyntax syntax : syntaxes) {
      if (syntax.read(line, content, verdict)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isBareName(String content) {
    int from = content.startsWith("*.") ? 1 : 0;
    for (int i = from; i < content.length(); i++) {
      char c = content.charAt(i);
      if (c < 0x80 ? !Domains.isLabelCharacter(c) && c != '.' : Text.isSpace(c)) {
        return false;
      }
    }
    return !content.isEmpty();
  }
}
