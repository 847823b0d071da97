package dev.bloomery.benchmarks.subjects;

import java.util.SplittableRandom;

/** The keys of every benchmark. A filter of n keys holds those numbered 0 to n - 1. */
public final class Workload {
  private static final int CHUNK = 8192;

  private Workload() {}

  /** Returns a random-looking long that is different for every number. */
  public static long key(long number) {
    long x = (number + 1) * 0xFF51AFD7ED558CCDL;
    x = (x ^ (x >>> 33)) * 0xC4CEB9FE1A85EC53L;
    return x ^ (x >>> 33);
  }

  /** Returns a URL of about 50 bytes that is different for every number. */
  public static String url(long number) {
    long key = key(number);
    return "https://www" + (key >>> 54) + ".example.com/page/" + Long.toHexString(key) + "?x";
  }

  /** Fills an array with the keys from a number on. */
  public static void keysFrom(long first, long[] keys) {
    for (int i = 0; i < keys.length; i++) {
      keys[i] = key(first + i);
    }
  }

  /** Returns numbers of keys in random order, half of them in a filter of this size. */
  public static long[] halfPresent(long stored, int count) {
    SplittableRandom random = new SplittableRandom(1);
    long[] numbers = new long[count];
    for (int i = 0; i < count; i++) {
      numbers[i] = random.nextBoolean() ? random.nextLong(stored) : stored + i;
    }
    return numbers;
  }

  /** Adds the first keys to a filter. */
  public static Subject fill(Subject subject, long count) {
    long[] keys = new long[CHUNK];
    for (long done = 0; done < count; done += CHUNK) {
      keysFrom(done, keys);
      subject.addAll(keys, 0, (int) Math.min(CHUNK, count - done));
    }
    subject.seal();
    return subject;
  }

  /** Counts how many of a run of keys a filter reports present. */
  public static long hits(Subject subject, long first, long count) {
    long[] keys = new long[CHUNK];
    boolean[] answers = new boolean[CHUNK];
    long hits = 0;
    for (long done = 0; done < count; done += CHUNK) {
      int size = (int) Math.min(CHUNK, count - done);
      keysFrom(first + done, keys);
      subject.containsEach(keys, 0, size, answers);
      for (int i = 0; i < size; i++) {
        hits += answers[i] ? 1 : 0;
      }
    }
    return hits;
  }
}
