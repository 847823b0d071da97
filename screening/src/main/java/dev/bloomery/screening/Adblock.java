package dev.bloomery.screening;

import dev.bloomery.screening.internal.canonical.Domains;
import dev.bloomery.screening.internal.canonical.Text;
import java.util.regex.Pattern;

/**
 * The lists of Adblock Plus, uBlock Origin and AdGuard, in which a {@link HostRule} is about a
 * whole domain. Almost any text is a pattern for URLs there, so text that bears no mark of the
 * syntax counts as one only in a list that shows such a mark.
 */
final class Adblock implements DomainSyntax {
  private static final Pattern HEADER = Pattern.compile("(?i)\\[(adblock|ublock|adguard).*]");

  /** Sites, then a separator such as ##, #@#, #?#, #$#, #%# or $$, then what to do to a page. */
  private static final Pattern PAGE_RULE =
      Pattern.compile(
          "(?:\\[\\$[^]]*+])?[^\\s#$<\"]*+(?:#@?[$?%]{0,2}##?[^\\s#]|\\$@?\\$\\S)|[^\\s#<\"]++#@?[$?%]{0,2}#");

  private static final Pattern OPTIONS =
      Pattern.compile("\\S*\\$~?[a-z13_][a-z0-9_-]*+(?:[,=].*)?");

  private boolean sawComment;
  private boolean sawRules;

  /** How many {@code !#if} are open. */
  private int conditions;

  /** Returns whether the list has shown itself to be of this syntax. */
  boolean isMarked() {
    return sawComment || sawRules;
  }

  /** Returns whether it has had a rule or a header, which a plain list with ! comments lacks. */
  boolean hasRules() {
    return sawRules;
  }

  @Override
  public boolean read(String line, String content, ParsedLine verdict) {
    if (content.isEmpty()) {
      // A page rule for all sites starts as the other syntaxes' comments do.
      if (isMarked() && PAGE_RULE.matcher(line).lookingAt()) {
        verdict.skip();
      }
    } else if (content.startsWith("!")) {
      sawComment = true;
      readDirective(content);
    } else if (HEADER.matcher(content).matches()) {
      sawRules = true;
    } else if (startsAsRule(content) || isMarkedInside(content)) {
      sawRules = true;
      readRule(content, verdict);
    } else if (isMarked() && isPattern(content)) {
      verdict.skip();
    } else {
      return false;
    }
    return true;
  }

  /** Returns whether a line starts as in no other syntax. */
  static boolean startsAsRule(String content) {
    return content.startsWith("|") || content.startsWith("@@") || content.startsWith("://");
  }

  private static boolean isMarkedInside(String content) {
    return content.endsWith("^")
        || PAGE_RULE.matcher(content).lookingAt()
        || OPTIONS.matcher(content).matches();
  }

  /** Returns whether a line that would pass for a domain elsewhere is a piece of a URL here. */
  static boolean isFragment(String name) {
    return name.endsWith(".")
        || name.startsWith("-")
        || Domains.tryCanonical(ListLines.withoutDomainMark(Text.checkDecoded(name))) == null;
  }

  /**
   * Returns whether a line can be a pattern. Of those with a space, only a regular expression and
   * one with options can, and an @ before a name marks a plain domain.
   */
  static boolean isPattern(String content) {
    return (Text.fields(Text.before(content, '$')).size() <= 1 || content.startsWith("/"))
        && !content.startsWith("@")
        && !content.startsWith("*@")
        && !content.startsWith("<");
  }

  private void readDirective(String comment) {
    if (comment.startsWith("!#include")) {
      throw new InvalidKeyException(
          comment,
          "leaves a part of the list in another file: put that file's lines in its place, or take"
              + " the list's assembled form");
    } else if (comment.startsWith("!#if")) {
      conditions++;
    } else if (comment.startsWith("!#endif") && conditions > 0) {
      conditions--;
    }
  }

  private void readRule(String text, ParsedLine verdict) {
    HostRule.Parsed parsed = HostRule.parse(text);
    // What is lifted only in some browsers stays blocked.
    if (parsed == null || (conditions > 0 && parsed.cancels() != parsed.rule().exception())) {
      verdict.skip();
    } else {
      verdict.hostRule = parsed;
    }
  }
}
