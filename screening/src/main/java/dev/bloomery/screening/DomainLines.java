package dev.bloomery.screening;

import dev.bloomery.screening.ListReader.Faults;
import dev.bloomery.screening.internal.canonical.Defanged;
import dev.bloomery.screening.internal.canonical.Domains;
import dev.bloomery.screening.internal.canonical.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lines of one list of domains, each of which goes to the first syntax that knows it.
 *
 * <p>An Adblock list needs no header, so a line above its first marked rule is in doubt: it is a
 * pattern if such a rule follows, and otherwise a name or a fault.
 */
final class DomainLines {
  /** A list that starts with more names like {@code ads.example.} than this just writes them so. */
  private static final int MAX_NAMES_IN_DOUBT = 10_000;

  private final PolicyZone zone = new PolicyZone();
  private final Adblock adblock = new Adblock();
  private final List<DomainSyntax> syntaxes =
      List.of(zone, HostsFile::read, new Dnsmasq(), new Unbound(), adblock);
  private final List<String> namesInDoubt = new ArrayList<>();
  private boolean holdsNames;
  private long lines;
  private long faultsInDoubt;
  private @Nullable Faults firstFault;

  /**
   * Starts on a list.
   *
   * @param holdsNames whether a name may be given later than its line
   */
  DomainLines(boolean holdsNames) {
    this.holdsNames = holdsNames;
  }

  ParsedLine read(String line) {
    lines++;
    String content = ListLines.content(line);
    if (Defanged.isDefanged(content) && !adblock.hasRules()) {
      content = Defanged.restore(content);
    }
    ParsedLine verdict = new ParsedLine();
    if (zone.isInsideRecord()) {
      zone.read(line, content, verdict);
    } else if (isBareName(content)) {
      readName(content, verdict);
    } else if (Adblock.startsAsRule(content)) {
      adblock.read(line, content, verdict);
    } else if (!readBySyntax(line, content, verdict) && !content.isEmpty()) {
      readName(content, verdict);
    }
    if (adblock.isMarked()) {
      verdict.unapplied += faultsInDoubt;
      faultsInDoubt = 0;
    }
    if (adblock.hasRules()) {
      verdict.unapplied += namesInDoubt.size();
      namesInDoubt.clear();
    } else if (namesInDoubt.size() > MAX_NAMES_IN_DOUBT) {
      release(verdict);
    }
    return verdict;
  }

  /** Ends the list, and returns the names that were in doubt. */
  ParsedLine finish() {
    ParsedLine verdict = new ParsedLine();
    release(verdict);
    return verdict;
  }

  /** Returns what is wrong with a list that has ended, if anything is. */
  @Nullable Faults faults() {
    Faults doubts =
        firstFault == null || faultsInDoubt == 0
            ? null
            : new Faults(faultsInDoubt, firstFault.line(), firstFault.first());
    try {
      zone.finish();
      return doubts;
    } catch (InvalidKeyException unclosed) {
      return doubts == null
          ? new Faults(1, lines, unclosed)
          : new Faults(doubts.count() + 1, doubts.line(), doubts.first());
    }
  }

  private void release(ParsedLine verdict) {
    verdict.domains.addAll(namesInDoubt);
    namesInDoubt.clear();
    holdsNames = false;
  }

  private void readName(String content, ParsedLine verdict) {
    String name = ListLines.withoutDomainMark(ListLines.withoutSenderMark(content));
    String domain = Domains.tryCanonical(name);
    if (domain == null) {
      readNoName(content, verdict);
    } else if (domain.indexOf('.') < 0 && name.length() == content.length()) {
      // A bare word is far more often a slip or an error page than a top-level domain.
      verdict.skip();
    } else if (!(adblock.hasRules() || holdsNames) || !Adblock.isFragment(content)) {
      verdict.domains.add(domain);
    } else if (adblock.hasRules()) {
      verdict.skip();
    } else {
      namesInDoubt.add(domain);
    }
  }

  private void readNoName(String content, ParsedLine verdict) {
    Text.checkDecoded(content);
    // Among rules any text is one, except the markup of an error page that cut the list short.
    if ((adblock.hasRules() && !content.startsWith("<")) || AddressLines.isEntry(content)) {
      verdict.skip();
      return;
    }
    try {
      verdict.domains.add(ListLines.plainDomain(content));
    } catch (InvalidKeyException fault) {
      if (!Adblock.isPattern(content) || adblock.isMarked()) {
        throw fault;
      } else if (faultsInDoubt++ == 0) {
        firstFault = new Faults(1, lines, fault);
      }
    }
  }

  private boolean readBySyntax(String line, String content, ParsedLine verdict) {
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
