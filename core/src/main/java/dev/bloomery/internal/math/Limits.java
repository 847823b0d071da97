package dev.bloomery.internal.math;

import java.util.Locale;

/** The capacities and rates that any kind of filter accepts. */
public final class Limits {
  /** The most keys that a filter can be sized for: about 1.1e12. */
  public static final long MAX_CAPACITY = 1L << 40;

  /** The longest array that any JVM allocates, with a margin. */
  public static final int MAX_ARRAY = Integer.MAX_VALUE - 16;

  private static final int MAX_KEYS_ID = 1000;

  /** A stored code that stands for nothing in this release, but may in a later one. */
  public static final class UnknownCodeException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    /** Takes the code, and the name of what it should pick. */
    public UnknownCodeException(String name, long code) {
      super("this release knows no " + name + " " + code);
    }
  }

  private Limits() {}

  /** Returns the id of some keys, or refuses it. */
  public static String checkKeysId(String id) {
    if (id.isEmpty() || id.length() > MAX_KEYS_ID) {
      throw new IllegalArgumentException(
          "a keys id must have 1 to " + MAX_KEYS_ID + " characters, got " + id.length());
    }
    return id;
  }

  /** Returns a stored code that picks one of so many choices, or refuses it. */
  public static int checkCode(String name, long code, int choices) {
    if (code < 0 || code >= choices) {
      throw new UnknownCodeException(name, code);
    }
    return (int) code;
  }

  /** Returns a capacity, or refuses it. */
  public static long checkCapacity(long capacity) {
    return checkRange("capacity", capacity, 1, MAX_CAPACITY);
  }

  /** Returns a rate, or refuses it. */
  public static double checkRate(double rate) {
    if (!(rate > 0 && rate < 1)) {
      String shown = Double.toString(rate).replaceFirst("\\.0$", "");
      throw new IllegalArgumentException("rate must be between 0 and 1, got " + shown);
    }
    return rate;
  }

  /** Returns a value that lies in {@code [min, max]}, or refuses it by name. */
  public static long checkRange(String name, long value, long min, long max) {
    if (value < min || value > max) {
      throw new IllegalArgumentException(
          name + " must be between " + min + " and " + max + ", got " + value);
    }
    return value;
  }

  /** Returns the chance that an absent key has the same 64-bit hash as one of the stored keys. */
  public static double hashFloor(double keys) {
    return keys * 0x1p-64;
  }

  /** Checks a request, and returns what is left of its rate once hash collisions are paid for. */
  public static double structureRate(long capacity, double rate) {
    double floor = hashFloor((double) checkCapacity(capacity));
    if (checkRate(rate) <= floor) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "rate must be above %.1e for %d keys, because of their 64-bit hashes; got %.1e",
              floor,
              capacity,
              rate));
    }
    return rate - floor;
  }
}
