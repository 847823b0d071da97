package dev.bloomery.bloom;

import dev.bloomery.internal.format.Spec;
import java.util.Objects;

/**
 * A {@link BloomFilter} that also takes longs without boxing them. Its batches are the fastest way
 * through this library. In all of them, {@code answers[i]} is for {@code keys[i]}.
 */
public final class LongBloomFilter extends BloomFilter<Long> {
  LongBloomFilter(Spec<Long> spec, BloomBits bits) {
    super(spec, bits);
  }

  /** Adds a key, and returns true only if it looked absent. */
  public boolean add(long key) {
    return addHash(keys().hashLong(key));
  }

  /** Returns false if the key is certainly absent. */
  public boolean mightContain(long key) {
    return mightContainHash(keys().hashLong(key));
  }

  /** Adds all the keys. */
  public void addAll(long[] keys) {
    addAll(keys, 0, keys.length);
  }

  /** Adds a range of keys. */
  public void addAll(long[] keys, int from, int to) {
    Objects.checkFromToIndex(from, to, keys.length);
    Run run = new Run(to - from);
    boolean[] ignored = new boolean[run.hashes.length];
    for (int at = from; at < to; at += run.count) {
      forWriting().addEach(hashed(run.load(keys, at, to)), ignored, 0);
    }
  }

  /** Adds all the keys and says which were new. Of a key's repeats, only the first can be. */
  public void addEach(long[] keys, boolean[] answers) {
    addEach(keys, 0, keys.length, answers);
  }

  /** Adds a range of keys and says which were new. */
  public void addEach(long[] keys, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(keys.length, answers.length));
    Run run = new Run(to - from);
    for (int at = from; at < to; at += run.count) {
      forWriting().addEach(hashed(run.load(keys, at, to)), answers, at);
    }
  }

  /** Looks up all the keys. */
  public void mightContainEach(long[] keys, boolean[] answers) {
    mightContainEach(keys, 0, keys.length, answers);
  }

  /** Looks up a range of keys. */
  public void mightContainEach(long[] keys, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(keys.length, answers.length));
    Run run = new Run(to - from);
    for (int at = from; at < to; at += run.count) {
      forReading().containsEach(hashed(run.load(keys, at, to)), answers, at);
    }
  }

  @Override
  public LongBloomFilter copy() {
    return new LongBloomFilter(spec().copy(), forReading().copy());
  }

  private Run hashed(Run run) {
    keys().hashLongs(run.hashes, run.count);
    return run;
  }
}
