package dev.bloomery.internal.spelling;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads values as users type them. Each method refuses with an {@link IllegalArgumentException}.
 */
public final class Parse {
  // A comma counts only between groups of three digits, so that "1,5M" is refused and not misread.
  private static final Pattern AMOUNT =
      Pattern.compile(
          "((?:[1-9]\\d{0,2}(?:,\\d{3})+|\\d[\\d_]*)(?:\\.\\d*)?|\\.\\d+)(e[+-]?\\d{1,3})? ?([a-z%]*)");

  private static final Map<String, String> COUNT_UNITS =
      Map.of("", "1", "k", "1e3", "m", "1e6", "g", "1e9", "b", "1e9", "t", "1e12");
  private static final Map<String, String> RATE_UNITS = Map.of("", "1", "%", "0.01");
  private static final Map<String, String> MILLISECONDS =
      Map.of("ms", "1", "s", "1e3", "min", "6e4", "h", "36e5", "d", "864e5");
  private static final Map<String, String> BYTE_UNITS =
      Map.ofEntries(
          Map.entry("", "1"),
          Map.entry("b", "1"),
          Map.entry("k", "1e3"),
          Map.entry("kb", "1e3"),
          Map.entry("m", "1e6"),
          Map.entry("mb", "1e6"),
          Map.entry("g", "1e9"),
          Map.entry("gb", "1e9"),
          Map.entry("t", "1e12"),
          Map.entry("tb", "1e12"),
          Map.entry("kib", Long.toString(1L << 10)),
          Map.entry("mib", Long.toString(1L << 20)),
          Map.entry("gib", Long.toString(1L << 30)),
          Map.entry("tib", Long.toString(1L << 40)));

  private Parse() {}

  /** Reads a positive number of keys. */
  public static long count(String text) {
    return amount(text, COUNT_UNITS)
        .filter(count -> count.stripTrailingZeros().scale() <= 0)
        .flatMap(Parse::positive)
        .orElseThrow(() -> expected("a number of keys such as 1000000, 1e6 or 1M", text));
  }

  /** Reads a false-positive rate. */
  public static double rate(String text) {
    return amount(text, RATE_UNITS)
        .map(BigDecimal::doubleValue)
        .filter(rate -> rate > 0 && rate < 1)
        .orElseThrow(() -> expected("a rate between 0 and 1 such as 0.01, 1e-2 or 1%", text));
  }

  /** Reads a number of bytes. */
  public static long size(String text) {
    return amount(text, BYTE_UNITS)
        .flatMap(Parse::positive)
        .orElseThrow(() -> expected("a size such as 500kB, 64MB or 2GiB", text));
  }

  /** Reads a duration, if that is what the text is. */
  public static Optional<Duration> duration(String text) {
    return amount(text, MILLISECONDS).flatMap(Parse::positive).map(Duration::ofMillis);
  }

  /** Reads a number of keys or a duration. */
  public static Span span(String text) {
    if (text.matches("[\\d.]+ ?m")) {
      throw expected("min for minutes or M for millions of keys", text);
    }
    Optional<Duration> time = duration(text);
    if (time.isPresent()) {
      return new Span.Time(time.get());
    }
    if (amount(text, COUNT_UNITS).isEmpty()) {
      throw expected("a number of keys such as 1M, or a time such as 30s, 10min, 2h or 7d", text);
    }
    return new Span.Keys(count(text));
  }

  /** Reads a seed: 64 bits in decimal or hexadecimal, or {@code random} for a fresh one. */
  public static long seed(String text) {
    String seed = text.toLowerCase(Locale.ROOT);
    if (seed.equals("random")) {
      return new SecureRandom().nextLong();
    }
    if (seed.matches("0x\\p{XDigit}{1,16}")) {
      return Long.parseUnsignedLong(seed.substring(2), 16);
    }
    if (seed.matches("-?\\d+") && new BigInteger(seed).bitLength() <= Long.SIZE) {
      return new BigInteger(seed).longValue();
    }
    // The value is left out, since it may be a mistyped secret.
    throw new IllegalArgumentException("expected a 64-bit number or the word random");
  }

  private static Optional<BigDecimal> amount(String text, Map<String, String> units) {
    Matcher parts = AMOUNT.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      return Optional.empty();
    }
    String number = parts.group(1).replaceAll("[_,]", "");
    BigDecimal value = new BigDecimal(parts.group(2) == null ? number : number + parts.group(2));
    return Optional.ofNullable(units.get(parts.group(3))).map(BigDecimal::new).map(value::multiply);
  }

  private static Optional<Long> positive(BigDecimal value) {
    BigInteger whole = value.setScale(0, RoundingMode.DOWN).toBigInteger();
    return whole.signum() > 0 && whole.bitLength() < Long.SIZE
        ? Optional.of(whole.longValue())
        : Optional.empty();
  }

  private static IllegalArgumentException expected(String what, String text) {
    return new IllegalArgumentException("expected " + what + ", got '" + text + "'");
  }
}
