package dev.bloomery.bloom;

import dev.bloomery.Keys;
import dev.bloomery.internal.bloom.BloomBits;
import dev.bloomery.internal.bloom.LongCalls;
import dev.bloomery.internal.format.Spec;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@link BloomFilter} that also takes longs without boxing them. Its batches are the fastest way
 * through this library. In all of them, {@code answers[i]} is for {@code keys[i]}.
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class LongBloomFilter extends BloomFilter<Long> {
  private final BloomBits bits;

  /** Whether a key is hashed as it is, and does not go through a function of the caller's. */
  private final boolean plain;

  private final @Nullable LongCalls calls;

  LongBloomFilter(Spec<Long> spec, BloomBits bits) {
    super(spec, bits.shape(), bits);
    this.bits = bits;
    this.plain = isPlain(spec.keys());
    this.calls = plain ? LongCalls.of(bits, spec.keys().seed()) : null;
  }

  static boolean isPlain(Keys<?> keys) {
    return keys.id().equals(Keys.LONG.id()) && keys.equals(Keys.LONG.withSeed(keys.seed()));
  }

  /** Adds a key, and returns true only if it looked absent. */
  public boolean add(long key) {
    return calls != null ? calls.add(key) : bits.add(hash(key));
  }

  /** Returns false if the key is certainly absent. */
  public boolean mightContain(long key) {
    return calls != null ? calls.contains(key) : bits.contains(hash(key));
  }

  @Override
  public void addAll(long[] keys) {
    addAll(keys, 0, keys.length);
  }

  @Override
  public void addAll(long[] keys, int from, int to) {
    Objects.checkFromToIndex(from, to, keys.length);
    addRange(keys, from, to, null);
  }

  @Override
  public void addEach(long[] keys, boolean[] answers) {
    addEach(keys, 0, keys.length, answers);
  }

  @Override
  public void addEach(long[] keys, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(keys.length, answers.length));
    addRange(keys, from, to, answers);
  }

  @Override
  public void mightContainEach(long[] keys, boolean[] answers) {
    mightContainEach(keys, 0, keys.length, answers);
  }

  @Override
  public void mightContainEach(long[] keys, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(keys.length, answers.length));
    if (plain) {
      bits.containsEach(keys(), keys, from, to, answers);
    } else {
      for (int i = from; i < to; i++) {
        answers[i] = mightContain(keys[i]);
      }
    }
  }

  @Override
  public LongBloomFilter copy() {
    return new LongBloomFilter(spec.copy(), bits.copy());
  }

  @Override
  protected Object writeReplace() {
    return plain
        ? super.writeReplace()
        : new WithFunction(new BloomFilter<>(spec, bits.shape(), bits));
  }

  /** A serialized filter whose keys alone would not bring it back as this class. */
  private record WithFunction(BloomFilter<Long> filter) implements Serializable {
    private Object readResolve() {
      LongBloomFilter longs = ofLongs(filter.keys(), filter.plan());
      longs.merge(filter);
      filter.metadata().asMap().forEach(longs.metadata()::put);
      return longs;
    }
  }

  private void addRange(long[] keys, int from, int to, boolean @Nullable [] answers) {
    if (calls != null && calls.takesBatches()) {
      calls.addEach(keys, from, to, answers);
    } else if (plain) {
      bits.addEach(keys(), keys, from, to, answers);
    } else {
      for (int i = from; i < to; i++) {
        boolean isNew = add(keys[i]);
        if (answers != null) {
          answers[i] = isNew;
        }
      }
    }
  }

  private long hash(long key) {
    return plain ? keys().hashLong(key) : keys().hash(key);
  }
}
