package dev.bloomery.screening;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.screening.BlocklistRule.ProbeTest;
import dev.bloomery.screening.internal.canonical.AsciiAddresses;
import dev.bloomery.screening.internal.canonical.AsciiHosts;
import dev.bloomery.screening.internal.canonical.AsciiKeys;
import dev.bloomery.screening.internal.canonical.Mentions;
import dev.bloomery.screening.internal.canonical.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Takes a value through its probes. Plain ASCII is copied to a buffer that each thread keeps, and
 * allocates nothing; all else goes through its {@link KeyRule}, which gives the same probes.
 */
final class Probes {
  private static final int BUFFER_BYTES = 2048;

  // A buffer holds an IP address's probe, then the value's text with room for a rule's strength,
  // and last whether it is in use.
  private static final int TEXT = 24;
  private static final int IN_USE = BUFFER_BYTES - 1;
  private static final int MAX_TEXT = IN_USE - TEXT - Long.BYTES;

  /** A bare array, since an object of ours would let each thread keep this class loader alive. */
  private static final ThreadLocal<byte[]> BUFFERS =
      ThreadLocal.withInitial(() -> new byte[BUFFER_BYTES]);

  private Probes() {}

  static boolean any(BlocklistRule rule, ListExceptions except, String value, ProbeTest test) {
    int length = value.length();
    if (length > MAX_TEXT) {
      return general(rule, except, value, test);
    }
    byte[] buffer = borrow();
    try {
      Outcome outcome =
          AsciiHosts.copy(value, buffer, TEXT)
              ? ascii(rule, except, buffer, length, test)
              : Outcome.NOT_PLAIN;
      return outcome == Outcome.NOT_PLAIN
          ? general(rule, except, value, test)
          : outcome == Outcome.FOUND;
    } finally {
      buffer[IN_USE] = 0;
    }
  }

  static boolean any(
      BlocklistRule rule,
      ListExceptions except,
      byte[] utf8,
      int offset,
      int length,
      ProbeTest test) {
    Objects.checkFromIndexSize(offset, length, utf8.length);
    Outcome outcome = Outcome.NOT_PLAIN;
    if (length <= MAX_TEXT) {
      byte[] buffer = borrow();
      try {
        System.arraycopy(utf8, offset, buffer, TEXT, length);
        outcome = ascii(rule, except, buffer, length, test);
      } finally {
        buffer[IN_USE] = 0;
      }
    }
    return outcome == Outcome.NOT_PLAIN
        ? general(rule, except, new String(utf8, offset, length, UTF_8), test)
        : outcome == Outcome.FOUND;
  }

  /** The whole rule, for any value: the key that it is, or else those that it names. */
  static boolean general(BlocklistRule rule, ListExceptions except, String value, ProbeTest test) {
    InvalidKeyException refusal = null;
    try {
      boolean found = ofKey(rule, except, value, test);
      // A URL takes any text after its host, and so also a second URL.
      if (found || rule != BlocklistRule.URL) {
        return found;
      }
    } catch (InvalidKeyException noKey) {
      refusal = noKey;
    }
    boolean named = false;
    for (String mention : mentions(rule, value)) {
      try {
        if (!mention.equals(Text.trim(value))) {
          if (ofKey(rule, except, mention, test)) {
            return true;
          }
          named = true;
        }
      } catch (InvalidKeyException remark) {
        // Such as the "unknown" that a proxy writes among addresses.
      }
    }
    if (refusal != null && !named) {
      throw refusal;
    }
    return false;
  }

  private static List<String> mentions(BlocklistRule rule, String value) {
    return switch (rule) {
      case URL -> Mentions.urls(value);
      case EMAIL -> Mentions.senders(value);
      case DOMAIN, IP -> Mentions.hosts(value);
    };
  }

  private static boolean ofKey(
      BlocklistRule rule, ListExceptions except, String value, ProbeTest test) {
    if (rule == BlocklistRule.IP) {
      return Networks.anyProbe(value, test);
    }
    byte[] key = rule.keyRule().keys().encode(value);
    if (rule == BlocklistRule.DOMAIN && except.size() > 0) {
      return except.anyParent(Arrays.copyOf(key, key.length + 2), 0, key.length, test);
    }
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

  private static Outcome ascii(
      BlocklistRule rule, ListExceptions except, byte[] buffer, int length, ProbeTest test) {
    long starts = rule == BlocklistRule.DOMAIN ? AsciiHosts.labelStarts(buffer, TEXT, length) : 0;
    if (starts == 0 || except.mayName(buffer, TEXT, length, starts)) {
      return anyAscii(rule, except, buffer, length, test);
    }
    return Outcome.of(anyLabel(buffer, length, starts, test));
  }

  private static Outcome anyAscii(
      BlocklistRule rule, ListExceptions except, byte[] buffer, int length, ProbeTest test) {
    int from = TEXT;
    int to = TEXT + length;
    while (from < to && Text.isSpace((char) buffer[from])) {
      from++;
    }
    while (from < to && Text.isSpace((char) buffer[to - 1])) {
      to--;
    }
    if (rule == BlocklistRule.URL) {
      return AsciiKeys.isUrl(buffer, from, to) && !AsciiHosts.mayHoldSeveral(buffer, from, to)
          ? Outcome.of(test.test(buffer, from, to - from))
          : Outcome.NOT_PLAIN;
    } else if (rule == BlocklistRule.EMAIL) {
      return name(rule, except, buffer, from, to, test);
    }
    Outcome whole = rule == BlocklistRule.IP ? address(buffer, from, to, test) : Outcome.NOT_PLAIN;
    if (whole != Outcome.NOT_PLAIN) {
      return whole;
    }
    int start = AsciiHosts.hostStart(buffer, from, to);
    int end = AsciiHosts.hostEnd(buffer, from, start, to);
    if (end < 0) {
      return Outcome.NOT_PLAIN;
    }
    return rule == BlocklistRule.IP
        ? address(buffer, start, end, test)
        : name(rule, except, buffer, start, end, test);
  }

  private static Outcome name(
      BlocklistRule rule, ListExceptions except, byte[] buffer, int from, int to, ProbeTest test) {
    for (int i = from; i < to; i++) {
      buffer[i] = lower(buffer[i]);
    }
    int end = from < to && buffer[to - 1] == '.' ? to - 1 : to;
    if (!rule.keyRule().isPlainKey(buffer, from, end - from)) {
      return Outcome.NOT_PLAIN;
    } else if (rule == BlocklistRule.DOMAIN && except.size() > 0) {
      return Outcome.of(except.anyParent(buffer, from, end, test));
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

  private static boolean anyLabel(byte[] buffer, int length, long starts, ProbeTest test) {
    for (; starts != 0; starts &= starts - 1) {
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
