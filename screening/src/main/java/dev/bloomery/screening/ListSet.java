package dev.bloomery.screening;

import static dev.bloomery.screening.ListExceptions.ALLOW;
import static dev.bloomery.screening.ListExceptions.ALLOW_IMPORTANT;
import static dev.bloomery.screening.ListExceptions.CANCELLED;
import static dev.bloomery.screening.ListExceptions.REVOKED_SHIFT;
import static dev.bloomery.screening.ListExceptions.WILDCARD_SHIFT;

import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The lists that go into one filter, where a rule of one can lift or cancel a rule of another.
 * {@link Blocklist.Builder} is the easy way to use one. For one thread.
 *
 * <pre>{@code
 * ListSet lists = ListSet.addingTo(BlocklistRule.DOMAIN, filter.metadata());
 * ListReader reader = lists.newReader();
 * lines.forEach(line -> filter.addAll(reader.entries(line)));
 * reader.finish();
 * filter.addAll(lists.lateEntries());
 * filter.metadata().addExceptions(lists.exceptions());
 * }</pre>
 */
public final class ListSet {
  /** Past this, 64 MB of hashes, any name may be a listed one, which no $badfilter cancels. */
  private static final int MAX_NAMES = 1 << 23;

  private final BlocklistRule rule;
  private final List<String> storedLines;
  private final ListExceptions stored;
  private final Set<String> exceptions = new HashSet<>();

  // A filter cannot take a rule back, so those that a later line may cancel wait for the end.
  private final Set<HostRule> waiting = new LinkedHashSet<>();
  private final Set<HostRule> cancelled = new HashSet<>();
  private final Map<String, List<HostRule>> rewriteExceptions = new HashMap<>();
  private final List<String> lateDomains = new ArrayList<>();

  /** The hashes of the domains that are listed in another syntax than Adblock's. */
  private long[] names = new long[16];

  private int nameCount;
  private long unappliedRules;
  private long lateRules;
  private long liftedEntries;

  private ListSet(BlocklistRule rule, List<String> storedLines, ListExceptions stored) {
    this.rule = rule;
    this.storedLines = storedLines;
    this.stored = stored;
  }

  /** Starts on the lists of a new filter. */
  public static ListSet of(BlocklistRule rule) {
    return new ListSet(rule, List.of(), ListExceptions.NONE);
  }

  /** Starts on more lists for the filter that has this metadata. */
  public static ListSet addingTo(BlocklistRule rule, Metadata metadata) {
    return new ListSet(rule, metadata.exceptions(), ListExceptions.of(metadata));
  }

  /** Starts on one of the lists. */
  public ListReader newReader() {
    return new ListReader(rule, this, true);
  }

  /** Starts an empty set for the same filter, which another thread may fill. */
  public ListSet newPart() {
    return new ListSet(rule, storedLines, stored);
  }

  /** Takes all that a {@link #newPart} has read. */
  public void addPart(ListSet part) {
    exceptions.addAll(part.exceptions);
    waiting.addAll(part.waiting);
    cancelled.addAll(part.cancelled);
    part.rewriteExceptions.values().forEach(rules -> rules.forEach(given -> take(given, false)));
    lateDomains.addAll(part.lateDomains);
    Arrays.stream(part.names, 0, part.nameCount).forEach(this::remember);
    unappliedRules += part.unappliedRules;
    lateRules += part.lateRules;
    liftedEntries += part.liftedEntries;
  }

  /**
   * Returns the entries of a line that stands alone, such as a table's cell.
   *
   * @throws InvalidKeyException if the line is not understood
   */
  public List<byte[]> entries(String line) {
    ListReader reader = new ListReader(rule, this, false);
    List<byte[]> entries = reader.entries(line);
    reader.finishAlone();
    return entries;
  }

  /** Returns how many rules so far were understood, but block no whole domain and lift no block. */
  public long unappliedRules() {
    return unappliedRules;
  }

  /** Returns how many domains so far stay open, because the filter had an exception for them. */
  public long liftedEntries() {
    return liftedEntries;
  }

  /** Returns how many rules so far cancel one with options, which they can only in these lists. */
  public long localCancellations() {
    return cancelled.size() + rewriteExceptions.values().stream().mapToLong(List::size).sum();
  }

  /** Returns how many rules so far were exceptions, or have to wait for the last line. */
  public long lateRules() {
    return lateRules;
  }

  /** Returns the entries that had to wait until all lists were read. */
  public List<byte[]> lateEntries() {
    List<String> entries = new ArrayList<>(lateDomains);
    standing().forEach(late -> entries.addAll(late.entries()));
    // A $badfilter cancels an Adblock rule, and not a line of a hosts file with the same entry.
    Set<String> cancellations = new TreeSet<>(storedLines);
    cancellations.addAll(exceptions);
    cancellations.removeIf(line -> !line.endsWith(ListExceptions.line("", CANCELLED)));
    if (!cancellations.isEmpty()) {
      Arrays.sort(names, 0, nameCount);
    }
    for (String line : cancellations) {
      String domain = line.substring(0, line.indexOf(' '));
      if (mayBeListed(domain)) {
        entries.add(Strength.QUALIFIED.entry(domain));
      }
    }
    return ListLines.utf8(entries);
  }

  /** Returns the exceptions of all lists, for {@link Metadata#addExceptions}. */
  public List<String> exceptions() {
    Set<String> lines = new TreeSet<>(exceptions);
    for (HostRule late : standing()) {
      if (!late.self()) {
        lines.add(ListExceptions.line(late.domain(), 1 << (WILDCARD_SHIFT + late.strength().rank)));
      }
    }
    return List.copyOf(lines);
  }

  /** Takes all that a line says, and returns the entries that need not wait. */
  List<String> take(ParsedLine line) {
    unappliedRules += line.unapplied;
    exceptions.addAll(line.passes);
    lateRules += line.passes.size();
    for (String domain : line.domains) {
      remember(Keys.STRING.hash(domain));
      liftedEntries += stored.size() > 0 && stored.lifts(domain, Strength.QUALIFIED) ? 1 : 0;
    }
    HostRule.Parsed parsed = line.hostRule;
    if (parsed != null && parsed.blocks() && parsed.rule().strength() == Strength.PLAIN) {
      liftedEntries +=
          stored.size() > 0 && stored.lifts(parsed.rule().domain(), Strength.PLAIN) ? 1 : 0;
      return parsed.rule().entries();
    } else if (parsed != null) {
      take(parsed.rule(), parsed.cancels());
      lateRules++;
    }
    return line.domains;
  }

  /** Takes the domains that a list gave only at its end. */
  void takeLate(ParsedLine end) {
    lateDomains.addAll(take(end));
    lateRules += end.domains.size();
  }

  private void take(HostRule given, boolean cancels) {
    Strength strength = given.strength();
    if (given.exception() && strength != Strength.REWRITE) {
      int kind = strength == Strength.IMPORTANT ? ALLOW_IMPORTANT : ALLOW;
      int bits = (given.self() ? kind : 0) | (given.below() ? kind << 1 : 0);
      exceptions.add(ListExceptions.line(given.domain(), cancels ? bits << REVOKED_SHIFT : bits));
    } else if (cancels && strength == Strength.PLAIN) {
      exceptions.add(ListExceptions.line(given.domain(), CANCELLED));
    } else if (cancels) {
      cancelled.add(given);
    } else if (given.exception()) {
      rewriteExceptions.computeIfAbsent(given.domain(), name -> new ArrayList<>()).add(given);
    } else {
      waiting.add(given);
    }
  }

  private List<HostRule> standing() {
    return waiting.stream().filter(late -> !cancelled.contains(late) && !isRemoved(late)).toList();
  }

  private boolean isRemoved(HostRule late) {
    int start = 0;
    do {
      for (HostRule other :
          rewriteExceptions.getOrDefault(late.domain().substring(start), List.of())) {
        if (other.removes(late) && !cancelled.contains(other)) {
          return true;
        }
      }
      start = late.domain().indexOf('.', start) + 1;
    } while (start > 0);
    return false;
  }

  private void remember(long name) {
    if (nameCount < MAX_NAMES) {
      if (nameCount == names.length) {
        names = Arrays.copyOf(names, 2 * nameCount);
      }
      names[nameCount++] = name;
    }
  }

  private boolean mayBeListed(String domain) {
    return nameCount == MAX_NAMES
        || Arrays.binarySearch(names, 0, nameCount, Keys.STRING.hash(domain)) >= 0;
  }
}
