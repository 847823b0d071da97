package dev.bloomery.internal.bloom;

import java.util.Arrays;

/**
 * Passes part of a batch through several filters, asking each only about the keys still missing.
 */
public final class Sieve {
  private final Run run;
  private final long[] absent;
  private final int[] places;
  private final boolean[] outcomes;
  private int from;
  private int taken;
  private int left;

  /** Makes room for the parts of a batch of so many keys. */
  public Sieve(int batchSize) {
    run = new Run(batchSize);
    absent = new long[run.hashes.length];
    places = new int[absent.length];
    outcomes = new boolean[absent.length];
  }

  /** Takes as many hashes from the start of a range as there is room for, and keeps them all. */
  public void take(long[] hashes, int from, int to) {
    this.from = from;
    taken = Math.min(absent.length, to - from);
    left = taken;
    System.arraycopy(hashes, from, absent, 0, taken);
    for (int i = 0; i < taken; i++) {
      places[i] = from + i;
    }
  }

  /** Keeps only the keys that a filter lacks, and returns their number. */
  public int keepAbsent(BloomBits filter) {
    if (left > 0) {
      filter.containsEach(run.load(absent, 0, left), outcomes, 0);
    }
    return keep(false);
  }

  /** Keeps only the keys that the first few filters all lack, asking the last of them first. */
  public void keepAbsent(BloomBits[] filters, int count) {
    for (int i = count - 1; i >= 0; i--) {
      keepAbsent(filters[i]);
    }
  }

  /** Adds the keys to a filter, keeps only those that it lacked, and returns their number. */
  public int keepAdded(BloomBits filter) {
    filter.addEach(run.load(absent, 0, left), outcomes, 0);
    return keep(true);
  }

  private int keep(boolean outcome) {
    int kept = 0;
    for (int i = 0; i < left; i++) {
      absent[kept] = absent[i];
      places[kept] = places[i];
      kept += outcomes[i] == outcome ? 1 : 0;
    }
    left = kept;
    return kept;
  }

  /** Returns how many hashes were last taken. */
  public int taken() {
    return taken;
  }

  /** Gives one answer for the absent keys, and the opposite for the rest. */
  public void answerAbsent(boolean[] answers, boolean answer) {
    Arrays.fill(answers, from, from + taken, !answer);
    for (int i = 0; i < left; i++) {
      answers[places[i]] = answer;
    }
  }

  /** Looks up a range of hashes in several filters, the last one first. */
  public static void containsEach(
      BloomBits[] filters, long[] hashes, int from, int to, boolean[] answers) {
    Sieve sieve = new Sieve(to - from);
    for (int at = from; at < to; at += sieve.taken) {
      sieve.take(hashes, at, to);
      sieve.keepAbsent(filters, filters.length);
      sieve.answerAbsent(answers, false);
    }
  }
}
