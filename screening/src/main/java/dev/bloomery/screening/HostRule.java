package dev.bloomery.screening;

import dev.bloomery.screening.internal.canonical.Domains;
import dev.bloomery.screening.internal.canonical.Text;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An Adblock rule that is about every page of a host, whoever asks and from wherever.
 *
 * @param self whether it matches the domain itself
 * @param below whether it matches the names under it
 * @param options in one spelling and without {@code badfilter}, so that a rule equals the one that
 *     cancels it
 */
record HostRule(
    String domain, boolean exception, boolean self, boolean below, Set<String> options) {
  private static final Pattern RULE =
      Pattern.compile(
          "(?<exception>@@)?+(?<anchor>\\|\\||\\|?+(?:https?|http\\*|\\*)?://|\\|)?+"
              + "(?<wildcard>\\*?\\.)?+(?<host>[^\\^/|$*:]++)"
              + "(?<end>\\^[|*]?+|/\\*?+|\\|)?+(?:\\$(?<options>.*+))?+");

  /** Kinds of request. Naming some narrows a rule to those, so one must be the page itself. */
  private static final Pattern TYPE =
      Pattern.compile(
          "~?(beacon|css|font|frame|image|inline-font|inline-script|media|object|other|ping"
              + "|popunder|popup|script|stylesheet|subdocument|webrtc|websocket|xhr|xmlhttprequest)");

  private static final Pattern NO_EFFECT = Pattern.compile("_*|match-case|reason=.*");
  private static final String BADFILTER = "badfilter";
  private static final String REWRITE = "dnsrewrite";

  /** A rule, and whether the line cancels it instead of giving it. */
  record Parsed(HostRule rule, boolean cancels) {
    boolean blocks() {
      return !cancels && !rule.exception;
    }
  }

  /** Returns null for a rule of any other form. */
  static @Nullable Parsed parse(String text) {
    Matcher rule = RULE.matcher(text);
    if (!rule.matches()) {
      return null;
    }
    String anchor = rule.group("anchor") == null ? "" : rule.group("anchor");
    boolean exception = rule.group("exception") != null;
    boolean wildcard = rule.group("wildcard") != null;
    Set<String> options = options(rule.group("options"));
    boolean cancels = options.remove(BADFILTER);
    String domain = domain(anchor, wildcard, rule.group("host"), rule.group("end"));
    // An exception for one scheme leaves the host blocked under the other.
    boolean oneScheme = anchor.contains("http") && !anchor.contains("*");
    if (domain == null || !isUnconditional(options) || (exception && oneScheme)) {
      return null;
    }
    boolean below = wildcard || anchor.isEmpty() || anchor.equals("||");
    return new Parsed(new HostRule(domain, exception, !wildcard, below, options), cancels);
  }

  private static @Nullable String domain(
      String anchor, boolean wildcard, String host, @Nullable String end) {
    // Without a mark at both ends, "ads." or "-ad.gif" is a piece of any URL.
    boolean closed = end != null && (anchor.equals("||") || wildcard) && !anchor.isEmpty();
    boolean piece =
        host.indexOf('.') < 0
            || host.endsWith(".")
            || host.endsWith("-")
            || (anchor.isEmpty() && !Character.isLetterOrDigit(host.charAt(0)))
            || (anchor.isEmpty() && end != null && !end.startsWith("^"));
    return piece && !closed ? null : Domains.tryCanonical(Text.checkDecoded(host));
  }

  private static Set<String> options(@Nullable String text) {
    Set<String> options = new TreeSet<>();
    if (text != null) {
      for (String option : text.toLowerCase(Locale.ROOT).split(",", -1)) {
        String name = Text.trim(option);
        if (!NO_EFFECT.matcher(name).matches()) {
          options.add(name.equals("doc") ? "document" : name);
        }
      }
    }
    return options;
  }

  private static boolean isUnconditional(Set<String> options) {
    boolean page = options.contains("document") || options.contains("all");
    for (String option : options) {
      boolean harmless =
          switch (Text.before(option, '=')) {
            case "document", "all", "important" -> true;
            case REWRITE -> replacesAddress(option);
            default -> page && TYPE.matcher(option).matches();
          };
      if (!harmless) {
        return false;
      }
    }
    return true;
  }

  /** The full form is CODE;TYPE;VALUE, and a record such as TXT or PTR is data and not a block. */
  private static boolean replacesAddress(String rewrite) {
    String[] parts = rewrite.split(";", -1);
    return parts.length < 3 || Set.of("", "a", "aaaa", "cname").contains(parts[1]);
  }

  /** Returns its {@code dnsrewrite} option with any value, or null. */
  @Nullable String rewrite() {
    return options.stream().filter(option -> option.startsWith(REWRITE)).findAny().orElse(null);
  }

  Strength strength() {
    if (options.isEmpty()) {
      return self && below ? Strength.PLAIN : Strength.QUALIFIED;
    } else if (rewrite() != null) {
      return Strength.REWRITE;
    }
    return options.contains("important") ? Strength.IMPORTANT : Strength.QUALIFIED;
  }

  /** Returns what a filter stores for a rule that blocks. */
  List<String> entries() {
    return self
        ? strength().entries(domain)
        : List.of(domain + Strength.SEPARATOR + Strength.WILDCARD);
  }

  /** Returns whether this exception takes away a rewrite: that of its value, or any. */
  boolean removes(HostRule other) {
    String rewrite = rewrite();
    return rewrite != null
        && other.rewrite() != null
        && (rewrite.equals(REWRITE) || rewrite.equals(other.rewrite()))
        && (options.contains("important") || !other.options.contains("important"))
        && (other.domain.equals(domain) ? (self || !other.self) && (below || !other.below) : below);
  }
}
