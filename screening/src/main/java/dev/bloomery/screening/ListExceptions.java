package dev.bloomery.screening;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.screening.BlocklistRule.ProbeTest;
import dev.bloomery.screening.internal.canonical.AsciiHosts;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * The names that a list of domains lets through. A false positive among them would be a false
 * negative of the list, so they are kept exactly, in the filter's {@link Metadata}. {@link
 * Blocklist} applies them by itself. Immutable.
 *
 * <p>Each is stored as a name and some bits. More lists only ever set more bits, so the exceptions
 * of a union are the union of the lines.
 */
public final class ListExceptions {
  /** Those of a list that has none. */
  public static final ListExceptions NONE = new ListExceptions(List.of());

  // What is known of a name, as docs/format.md specifies it. The first three take two bits each:
  // one for the name itself, and the next for the names under it.

  /** Adblock's {@code @@}, which lifts rules for any parent or child. */
  static final int ALLOW = 1;

  static final int ALLOW_IMPORTANT = 1 << 2;

  /** A passthru, which lifts rules for this name and its parents, and yields to a closer one. */
  static final int PASS = 1 << 4;

  /** A zone that resolves, which lifts only the rules for its parents. */
  static final int ZONE = 1 << 6;

  /** The plain rule for this name is cancelled. */
  static final int CANCELLED = 1 << 7;

  /** How far up the bits of an {@code @@} rule lie when a {@code $badfilter} cancels it. */
  static final int REVOKED_SHIFT = 8;

  /** Plus a {@link Strength}, the bit of a rule that blocks only the names under this one. */
  static final int WILDCARD_SHIFT = 12;

  private static final int ALL_BITS = 0xFFFF;

  // An open-addressing table, which is asked by slices of bytes.
  private final byte[][] names;
  private final int[] bits;
  private final int size;

  /** A bit for the first bytes and the length of each name, to pass over most others unhashed. */
  private final long[] marks;

  ListExceptions(Collection<String> lines) {
    names = new byte[4 * Integer.highestOneBit(lines.size() | 1)][];
    bits = new int[names.length];
    marks = new long[names.length];
    int distinct = 0;
    for (String line : lines) {
      int space = line.indexOf(' ');
      int flags = space < 1 ? -1 : Integer.parseInt(line, space + 1, line.length(), 16);
      if ((flags & ~ALL_BITS) != 0) {
        throw new InvalidKeyException(
            line, "is no exception that this release knows; use a newer one");
      }
      int slot = slotOf(line.getBytes(US_ASCII), 0, space);
      distinct += names[slot] == null ? 1 : 0;
      names[slot] = line.substring(0, space).getBytes(US_ASCII);
      bits[slot] |= flags;
      int mark = markOf(Arrays.copyOf(names[slot], space + Long.BYTES), 0, space);
      marks[(mark >>> 6) & (marks.length - 1)] |= 1L << mark;
    }
    size = distinct;
  }

  /**
   * Returns those that a filter's metadata holds.
   *
   * @throws IllegalArgumentException if this release cannot read them
   */
  public static ListExceptions of(Metadata metadata) {
    List<String> lines = metadata.exceptions();
    return lines.isEmpty() ? NONE : new ListExceptions(lines);
  }

  /** Returns those of a filter that may change, which are read anew only if they have. */
  @SuppressWarnings("ReferenceEquality") // Notes are replaced whole, and may take megabytes.
  public static Supplier<ListExceptions> following(Supplier<Metadata> metadata) {
    record Known(Map<String, String> notes, ListExceptions exceptions) {}
    AtomicReference<Known> last = new AtomicReference<>(new Known(Map.of(), NONE));
    return () -> {
      Metadata now = metadata.get().frozen();
      Known known = Objects.requireNonNull(last.get());
      if (known.notes != now.asMap()) {
        known = new Known(now.asMap(), of(now));
        last.set(known);
      }
      return known.exceptions;
    };
  }

  /** Returns the stored form of some bits of a name. */
  static String line(String domain, int flags) {
    return domain + ' ' + Integer.toHexString(flags);
  }

  /** Returns the number of names. */
  public int size() {
    return size;
  }

  /**
   * Like {@link BlocklistRule#anyProbe(byte[], int, int, ProbeTest)}, with the probes that the
   * exceptions leave.
   */
  public boolean anyProbe(BlocklistRule rule, byte[] utf8, int offset, int length, ProbeTest test) {
    return Probes.any(rule, this, utf8, offset, length, test);
  }

  /**
   * Returns false if no exception names a domain or a parent of it.
   *
   * @param starts has a bit for the first byte of each label
   */
  boolean mayName(byte[] text, int from, int length, long starts) {
    long marked = 0;
    for (long rest = size == 0 ? 0 : starts; rest != 0; rest &= rest - 1) {
      int start = Long.numberOfTrailingZeros(rest);
      int mark = markOf(text, from + start, length - start);
      marked |= marks[(mark >>> 6) & (marks.length - 1)] >>> mark;
    }
    return (marked & 1) != 0;
  }

  private static int markOf(byte[] text, int from, int length) {
    return (int)
        (((AsciiHosts.firstBytes(text, from, length) + length) * 0x9E3779B97F4A7C15L) >>> 32);
  }

  /** Probes a canonical domain, after which the array has two bytes to spare. */
  boolean anyParent(byte[] name, int from, int to, ProbeTest test) {
    int allowed = 0;
    int any = 0;
    for (int start = from; start < to; start = nextLabel(name, start, to)) {
      int flags = bits[slotOf(name, start, to)];
      any |= flags;
      allowed |= (flags & ~(flags >>> REVOKED_SHIFT)) >>> (start == from ? 0 : 1);
    }
    Strength needed =
        (allowed & ALLOW_IMPORTANT) != 0
            ? Strength.REWRITE
            : (allowed & ALLOW) != 0 ? Strength.IMPORTANT : Strength.PLAIN;
    name[to] = Strength.SEPARATOR;
    for (int start = from; start < to; start = nextLabel(name, start, to)) {
      int flags = any == 0 ? 0 : bits[slotOf(name, start, to)];
      if ((flags & (start == from ? PASS : PASS << 1)) != 0) {
        needed = needed.atLeast(Strength.IMPORTANT);
      }
      Strength here = (flags & CANCELLED) != 0 ? needed.atLeast(Strength.QUALIFIED) : needed;
      name[to + 1] = (byte) ('0' + here.rank);
      if (test.test(name, start, to - start + (here == Strength.PLAIN ? 0 : 2))) {
        return true;
      }
      // A wildcard's entry is asked for only where it was stored, which costs no false positive.
      name[to + 1] = Strength.WILDCARD;
      if (start > from
          && flags >>> (WILDCARD_SHIFT + needed.rank) != 0
          && test.test(name, start, to - start + 2)) {
        return true;
      } else if ((flags & ZONE) != 0) {
        needed = needed.atLeast(Strength.IMPORTANT);
      }
    }
    return false;
  }

  /** Returns whether a rule of some strength for a canonical domain would leave that open. */
  boolean lifts(String domain, Strength strength) {
    byte[] name = Arrays.copyOf(domain.getBytes(US_ASCII), domain.length() + 2);
    List<String> entries = strength.entries(domain);
    ProbeTest isEntry =
        (bytes, at, length) -> entries.contains(new String(bytes, at, length, US_ASCII));
    return !anyParent(name, 0, domain.length(), isEntry);
  }

  private int slotOf(byte[] text, int from, int to) {
    int mask = names.length - 1;
    for (int slot = (int) Keys.BYTES.hash(text, from, to - from); ; slot++) {
      byte[] name = names[slot & mask];
      if (name == null || Arrays.equals(name, 0, name.length, text, from, to)) {
        return slot & mask;
      }
    }
  }

  private static int nextLabel(byte[] name, int start, int to) {
    while (start < to && name[start] != '.') {
      start++;
    }
    return start + 1;
  }

  @Override
  public String toString() {
    return "ListExceptions[" + size + "]";
  }
}
