package dev.bloomery.cli.units;

import dev.bloomery.internal.spelling.Parse;
import dev.bloomery.internal.spelling.Span;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Writes figures for people, the same in every locale, and in forms that {@link Parse} reads. */
public final class Show {
  private static final MathContext THREE_DIGITS = new MathContext(3);
  private static final List<String> SIZE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");

  private Show() {}

  /** Writes {@code 1,234,567}. */
  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Writes {@code 1 line} or {@code 2 lines}. */
  public static String count(long count, String noun) {
    return count(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Writes {@code 0.00146}, or {@code 1e-9} where zeros would be hard to count. */
  public static String rate(double rate) {
    BigDecimal rounded = rounded(rate);
    int exponent = rounded.precision() - rounded.scale() - 1;
    return exponent >= -4
        ? rounded.toPlainString()
        : rounded.movePointLeft(exponent).toPlainString() + "e" + exponent;
  }

  /** Writes {@code 12.5 MiB}. */
  public static String size(long bytes) {
    int unit = 0;
    double amount = (double) bytes;
    for (; amount >= 1024 && unit < SIZE_UNITS.size() - 1; unit++) {
      amount /= 1024;
    }
    String number = amount >= 100 ? Long.toString(Math.round(amount)) : figure(amount);
    return number + " " + SIZE_UNITS.get(unit);
  }

  /** Writes three significant digits. */
  public static String figure(double value) {
    return rounded(value).toPlainString();
  }

  /** Writes {@code 1,000 keys}, or a time such as {@code 90min} in the largest unit that fits. */
  public static String span(Span span) {
    if (span instanceof Span.Keys keys) {
      return count(keys.count(), "key");
    }
    Duration time = ((Span.Time) span).duration();
    if (time.toNanosPart() != 0) {
      return time.toMillis() + "ms";
    } else if (time.toSecondsPart() != 0) {
      return time.toSeconds() + "s";
    } else if (time.toMinutesPart() != 0) {
      return time.toMinutes() + "min";
    }
    return time.toHoursPart() != 0 ? time.toHours() + "h" : time.toDays() + "d";
  }

  /** Writes {@code a, b or c}, with the given word before the last item. */
  public static String list(List<?> items, String conjunction) {
    List<String> words = items.stream().map(Object::toString).toList();
    int last = words.size() - 1;
    return last < 1
        ? String.join("", words)
        : String.join(", ", words.subList(0, last)) + " " + conjunction + " " + words.get(last);
  }

  private static BigDecimal rounded(double value) {
    return BigDecimal.valueOf(value).round(THREE_DIGITS).stripTrailingZeros();
  }
}
