package dev.bloomery.screening;

import dev.bloomery.screening.internal.canonical.Text;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The rules of Adblock Plus, uBlock Origin and AdGuard, of which only {@code ||host^} blocks a
 * whole domain. Almost any text is a pattern for URLs there, so text that bears no mark of the
 * syntax counts as one only in a list that has shown such a mark.
 */
final class Adblock implements DomainSyntax {
  private static final Pattern HEADER = Pattern.compile("(?i)\\[(adblock|ublock|adguard).*]");
  private static final Pattern HOST_RULE = Pattern.compile("\\|\\|([^^]++)\\^\\|?(?:\\$(.++))?");

  /** Sites, then a separator such as ##, #@#, #?#, #$#, #%# or $$, then what to do to a page. */
  private static final Pattern PAGE_RULE =
      Pattern.compile("[^\\s#$<\"]*+(?:#@?[$?%]{0,2}#[^\\s#]|###[^\\s#]|\\$@?\\$\\S)");

  private static final Set<String> UNCONDITIONAL = Set.of("important", "all");

  private boolean sawComment;
  private boolean sawRules;

  @Override
  public boolean read(String line, String content, ParsedLine verdict) {
    if (content.isEmpty()) {
      // A page rule for all sites starts as the other syntaxes' comments do.
      if ((sawComment || sawRules) && PAGE_RULE.matcher(line).lookingAt()) {
        verdict.skip();
      }
    } else if (content.startsWith("!")) {
      sawComment = true;
    } else if (HEADER.matcher(content).matches()) {
      sawRules = true;
    } else if (content.startsWith("|")
        || content.startsWith("@@")
        || PAGE_RULE.matcher(content).lookingAt()) {
      sawRules = true;
      readRule(content, verdict);
    } else if ((sawComment || sawRules) && isPattern(content)) {
      verdict.skip();
    } else {
      return false;
    }
    return true;
  }

  /** Takes a piece of a URL, such as {@code .ads.}, that would pass for a domain elsewhere. */
  boolean readFragment(String name, ParsedLine verdict) {
    int start = name.startsWith("*.") ? 2 : name.startsWith(".") ? 1 : 0;
    boolean fragment =
        sawRules
            && (name.indexOf('.', start) < 0
                || name.endsWith(".")
                || name.startsWith("-")
                || !isDomain(name));
    if (fragment) {
      verdict.skip();
    }
    return fragment;
  }

  private static void readRule(String rule, ParsedLine verdict) {
    Matcher host = HOST_RULE.matcher(rule);
    if (host.matches()
        && (host.group(2) == null || isUnconditional(host.group(2)))
        && isDomain(host.group(1))) {
      verdict.block(host.group(1));
    } else {
      verdict.skip();
    }
  }

  private static boolean isUnconditional(String options) {
    return UNCONDITIONAL.containsAll(
        Arrays.asList(options.toLowerCase(Locale.ROOT).split(",", -1)));
  }

  /** Only a rule's options may hold a space, and an @ before a name marks a plain domain. */
  private static boolean isPattern(String content) {
    return Text.fields(Text.before(content, '$')).size() <= 1
        && !content.startsWith("@")
        && !content.startsWith("*@")
        && !content.startsWith("<");
  }

  private static boolean isDomain(String name) {
    Text.checkDecoded(name);
    try {
      ListLines.domain(name);
      return true;
    } catch (InvalidKeyException pattern) {
      return false;
    }
  }
}
