package dev.bloomery.screening;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.screening.BlocklistRule.ProbeTest;
import dev.bloomery.screening.internal.canonical.AsciiAddresses;
import dev.bloomery.screening.internal.canonical.AsciiKeys;
import dev.bloomery.screening.internal.canonical.Domains;
import dev.bloomery.screening.internal.canonical.Text;
import java.util.Objects;

/**
 * Takes a value through its probes. Plain ASCII is copied to a buffer that each thread keeps, and
 * allocates nothing; all else goes through its {@link KeyRule}, which gives the same probes.
 */
final class Probes {
  private static final int BUFFER_BYTES = 2048;

  // A buffer holds an IP address's probe, then the value's text, and last whether it is in use.
  private static final int TEXT = 24;
  private static final int IN_USE = BUFFER_BYTES - 1;

  /** A bare array, since an object of ours would let each thread keep this class loader alive. */
  private static final ThreadLocal<byte[]> BUFFERS =
      ThreadLocal.withInitial(() -> new byte[BUFFER_BYTES]);

  /** Each ASCII character as a domain's key has it, or 0x80 if none may. */
  private static final byte[] IN_DOMAIN = new byte[0x80];

  static {
    for (char c = 0; c < IN_DOMAIN.length; c++) {
      IN_DOMAIN[c] = Domains.isLabelCharacter(c) || c == '.' ? lower((byte) c) : (byte) 0x80;
    }
  }

  private Probes() {}

  static boolean any(BlocklistRule rule, String value, ProbeTest test) {
    int length = value.length();
    if (length > IN_USE - TEXT) {
      return general(rule, value, test);
    }
    byte[] buffer = borrow();
    try {
      long dots = rule == BlocklistRule.DOMAIN ? copyShortDomain(value, buffer) : -1;
      if (dots >= 0) {
        return anyLabel(buffer, length, dots, test);
      }
      int all = 0;
      for (int i = 0; i < length; i++) {
        char c = value.charAt(i);
        all |= c;
        buffer[TEXT + i] = (byte) c;
      }
      Outcome outcome = all < 0x80 ? ascii(rule, buffer, length, test) : Outcome.NOT_PLAIN;
      return outcome == Outcome.NOT_PLAIN ? general(rule, value, test) : outcome == Outcome.FOUND;
    } finally {
      buffer[IN_USE] = 0;
    }
  }

  static boolean any(BlocklistRule rule, byte[] utf8, int offset, int length, ProbeTest test) {
    Objects.checkFromIndexSize(offset, length, utf8.length);
    Outcome outcome = Outcome.NOT_PLAIN;
    if (length <= IN_USE - TEXT) {
      byte[] buffer = borrow();
      try {
        System.arraycopy(utf8, offset, buffer, TEXT, length);
        outcome = ascii(rule, buffer, length, test);
      } finally {
        buffer[IN_USE] = 0;
      }
    }
    return outcome == Outcome.NOT_PLAIN
        ? general(rule, new String(utf8, offset, length, UTF_8), test)
        : outcome == Outcome.FOUND;
  }

  /** The whole rule, for any value. */
  static boolean general(BlocklistRule rule, String value, ProbeTest test) {
    if (rule == BlocklistRule.IP) {
      return Networks.anyProbe(value, test);
    }
    byte[] key = rule.keyRule().keys().encode(value);
    return test.test(key, 0, key.length)
        || (rule != BlocklistRule.URL && anyParent(key, 0, key.length, test));
  }

  private enum Outcome {
    FOUND,
    ABSENT,
    NOT_PLAIN;

    static Outcome of(boolean found) {
      return found ? FOUND : ABSENT;
    }
  }

  private static Outcome ascii(BlocklistRule rule, byte[] buffer, int length, ProbeTest test) {
    int from = TEXT;
    int to = TEXT + length;
    while (from < to && Text.isSpace((char) buffer[from])) {
      from++;
    }
    while (from < to && Text.isSpace((char) buffer[to - 1])) {
      to--;
    }
    return switch (rule) {
      case URL ->
          AsciiKeys.isUrl(buffer, from, to)
              ? Outcome.of(test.test(buffer, from, to - from))
              : Outcome.NOT_PLAIN;
      case EMAIL, DOMAIN -> name(rule.keyRule(), buffer, from, to, test);
      case IP -> address(buffer, from, to, test);
    };
  }

  private static Outcome name(KeyRule rule, byte[] buffer, int from, int to, ProbeTest test) {
    for (int i = from; i < to; i++) {
      buffer[i] = lower(buffer[i]);
    }
    int end = from < to && buffer[to - 1] == '.' ? to - 1 : to;
    if (!rule.isPlainKey(buffer, from, end - from)) {
      return Outcome.NOT_PLAIN;
    }
    return Outcome.of(test.test(buffer, from, end - from) || anyParent(buffer, from, end, test));
  }

  private static Outcome address(byte[] buffer, int from, int to, ProbeTest test) {
    long v4 = AsciiAddresses.parseV4(buffer, from, to);
    if (v4 >= 0) {
      return Outcome.of(Networks.anyProbeV4((int) v4, buffer, test));
    }
    return AsciiAddresses.parseV6(buffer, from, to, buffer)
        ? Outcome.of(Networks.anyProbeV6(buffer, test))
        : Outcome.NOT_PLAIN;
  }

  /**
   * Copies, checks and splits the commonest value in one pass that never branches on a character.
   * Returns a bit for each dot, or -1 if this is not a plain domain of under 64 characters.
   */
  private static long copyShortDomain(String value, byte[] buffer) {
    int length = value.length();
    if (length == 0 || length > Domains.MAX_LABEL_LENGTH) {
      return -1;
    }
    int all = 0;
    long dots = 0;
    for (int i = length - 1; i >= 0; i--) {
      char c = value.charAt(i);
      byte folded = IN_DOMAIN[c & 0x7F];
      buffer[TEXT + i] = folded;
      all |= c | folded;
      dots = dots << 1 | ((c ^ '.') - 1) >>> 31;
    }
    boolean emptyLabel = (dots & (dots << 1 | 1)) != 0;
    // Of the characters of a name, only letters and the underscore come after the digits.
    boolean plain = all >>> 7 == 0 && !emptyLabel && buffer[TEXT + length - 1] > '9';
    return plain ? dots : -1;
  }

  private static boolean anyLabel(byte[] buffer, int length, long dots, ProbeTest test) {
    for (long starts = dots << 1 | 1; starts != 0; starts &= starts - 1) {
      int start = Long.numberOfTrailingZeros(starts);
      if (test.test(buffer, TEXT + start, length - start)) {
        return true;
      }
    }
    return false;
  }

  /** Tests what follows the last @, and what follows each dot after it. */
  private static boolean anyParent(byte[] key, int from, int to, ProbeTest test) {
    int at = to - 1;
    while (at > from && key[at] != '@') {
      at--;
    }
    for (int i = at; i < to; i++) {
      if ((key[i] == '.' || key[i] == '@') && test.test(key, i + 1, to - i - 1)) {
        return true;
      }
    }
    return false;
  }

  /** A test may itself look something up, and must not overwrite its caller's probe. */
  private static byte[] borrow() {
    byte[] kept = BUFFERS.get();
    byte[] buffer = kept[IN_USE] == 0 ? kept : new byte[BUFFER_BYTES];
    buffer[IN_USE] = 1;
    return buffer;
  }

  private static byte lower(byte c) {
    return c >= 'A' && c <= 'Z' ? (byte) (c + 'a' - 'A') : c;
  }
}
