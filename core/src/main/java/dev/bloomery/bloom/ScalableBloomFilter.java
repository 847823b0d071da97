package dev.bloomery.bloom;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.FilterFullException;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.PayloadReader;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;

/**
 * A Bloom filter for when the number of keys is unknown.
 *
 * <p>It is a chain of filters. New keys go into the last, and when that is full a larger one with a
 * lower rate follows, so the total rate stays under the one asked for however far it grows. Lookups
 * take no lock, and cost more with each stage. Adds share one lock.
 *
 * <p>With 64-bit hashes, a rate of 1e-9 holds up to 1.1e10 keys; adds past that are refused.
 *
 * @param <K> the type of the keys
 */
public final class ScalableBloomFilter<K> implements AddableHashedFilter<K>, NativeFilter<K> {
  private static final long DEFAULT_FIRST_CAPACITY = 1 << 16;

  private final Spec<K> spec;
  private final Growth growth;
  private final Object adding = new Object();
  private volatile BloomBits[] stages;

  /** The keys in the last stage. Guarded by {@link #adding}. */
  private long lastCount;

  private ScalableBloomFilter(Spec<K> spec, Growth growth, BloomBits[] stages, long lastCount) {
    this.spec = spec;
    this.growth = growth;
    this.stages = stages;
    this.lastCount = lastCount;
  }

  /** Creates a filter that starts with room for 65,536 keys. */
  public static <K> ScalableBloomFilter<K> create(Keys<K> keys, double rate) {
    return create(keys, DEFAULT_FIRST_CAPACITY, rate);
  }

  /** Creates a filter that starts with room for so many keys. A good guess makes it faster. */
  public static <K> ScalableBloomFilter<K> create(Keys<K> keys, long capacity, double rate) {
    Growth growth = new Growth(capacity, rate);
    Spec<K> spec = new Spec<>(FilterKind.SCALABLE, keys, capacity, rate);
    return new ScalableBloomFilter<>(
        spec, growth, new BloomBits[] {BloomBits.allocate(plan(growth, 0))}, 0);
  }

  /** Returns the bits that a filter created with this capacity and rate starts with. */
  public static long bitsFor(long capacity, double rate) {
    return plan(new Growth(capacity, rate), 0).bits();
  }

  /** Loads a saved filter. */
  public static <K> ScalableBloomFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, FilterKind.SCALABLE, keys, ScalableBloomFilter::parse);
  }

  /** Loads a saved filter from a stream, which is left open just past the filter's last byte. */
  public static <K> ScalableBloomFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, FilterKind.SCALABLE, keys, ScalableBloomFilter::parse);
  }

  /** Returns the number of filters in the chain. */
  public int stages() {
    return stages.length;
  }

  @Override
  public Keys<K> keys() {
    return spec.keys();
  }

  @Override
  public Metadata metadata() {
    return spec.metadata();
  }

  @Override
  public boolean mightContainHash(long hash) {
    BloomBits[] chain = stages;
    // Later stages are larger, so they are more likely to hold the key.
    for (int i = chain.length - 1; i >= 0; i--) {
      if (chain[i].contains(hash)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void mightContainEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    BloomBits[] chain = stages;
    Sieve sieve = new Sieve(to - from);
    for (int at = from; at < to; at += sieve.taken()) {
      sieve.sift(hashes, at, to, chain, chain.length);
      sieve.answerAbsent(answers, false);
    }
  }

  @Override
  public boolean addHash(long hash) {
    synchronized (adding) {
      if (mightContainHash(hash)) {
        return false;
      }
      if (room() == 0) {
        grow();
      }
      lastCount++;
      return stages[stages.length - 1].add(hash);
    }
  }

  @Override
  public void addEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    Sieve sieve = new Sieve(to - from);
    int at = from;
    try {
      while (at < to) {
        at += addRun(sieve, hashes, at, to, answers);
      }
    } catch (FilterFullException full) {
      throw full.after(at - from);
    }
  }

  /** Adds as many keys as the last stage surely has room for, and returns their number. */
  private int addRun(Sieve sieve, long[] hashes, int from, int to, boolean[] answers) {
    synchronized (adding) {
      if (room() == 0) {
        answers[from] = addHash(hashes[from]);
        return 1;
      }
      BloomBits[] chain = stages;
      sieve.sift(hashes, from, (int) Math.min(to, from + room()), chain, chain.length - 1);
      lastCount += sieve.addAbsent(chain[chain.length - 1], answers);
      return sieve.taken();
    }
  }

  private long room() {
    return stages[stages.length - 1].plan.capacity() - lastCount;
  }

  private void grow() {
    int stage = stages.length;
    if (growth.capacity(stage) == 0) {
      throw new FilterFullException(
          "with 64-bit hashes, a rate of " + growth.rate() + " allows no more keys");
    }
    BloomBits[] longer = Arrays.copyOf(stages, stage + 1);
    try {
      longer[stage] = BloomBits.allocate(plan(growth, stage));
    } catch (IllegalArgumentException tooLarge) {
      throw new FilterFullException("the filter cannot grow: " + tooLarge.getMessage());
    }
    stages = longer;
    lastCount = 0;
  }

  private static BloomPlan plan(Growth growth, int stage) {
    return Planner.fastest(growth.capacity(stage), growth.rate(stage), growth.rate(stage));
  }

  /** Reports as its capacity the keys that fit before the next stage opens. */
  @Override
  public FilterStats stats() {
    long capacity = 0;
    long bits = 0;
    long keys = 0;
    double setBits = 0;
    double rate = 0;
    for (BloomBits stage : stages) {
      FilterStats part = stage.stats();
      capacity += part.capacity();
      bits += part.bits();
      keys += part.estimatedKeys();
      setBits += part.fill() * part.bits();
      rate += part.currentRate();
    }
    return new FilterStats(
        capacity, spec.rate(), bits, setBits / bits, keys, Math.min(1, rate), false);
  }

  @Override
  public void save(OutputStream out) throws IOException {
    BloomBits[] chain = stages;
    long[] shape =
        Arrays.stream(chain).flatMapToLong(stage -> Arrays.stream(stage.plan.shape())).toArray();
    long bytes = Arrays.stream(chain).mapToLong(stage -> stage.plan.bytes()).sum() + Long.BYTES;
    Envelope.write(
        out,
        spec,
        shape,
        bytes,
        payload -> {
          for (BloomBits stage : chain) {
            payload.putWords(stage.words);
          }
          // The count comes last, so that it covers keys that were added during the save.
          payload.putLong(countOfLast(chain));
        });
  }

  @Override
  public String toString() {
    return spec.describe(this, "stages=" + stages());
  }

  private long countOfLast(BloomBits[] chain) {
    synchronized (adding) {
      return chain.length == stages.length ? lastCount : chain[chain.length - 1].plan.capacity();
    }
  }

  private static <K> ScalableBloomFilter<K> parse(
      Spec<K> spec, Header header, PayloadReader payload) throws IOException {
    Growth growth = new Growth(spec.capacity(), spec.rate());
    int count = Math.max(1, header.shape().length / BloomPlan.SHAPE_LENGTH);
    long[] shape = header.shape(count * BloomPlan.SHAPE_LENGTH);
    BloomBits[] stages = new BloomBits[count];
    for (int i = 0; i < count; i++) {
      BloomPlan plan =
          BloomPlan.fromShape(
              shape, i * BloomPlan.SHAPE_LENGTH, growth.capacity(i), growth.rate(i));
      stages[i] = BloomFormat.readBits(plan, payload);
    }
    long lastCount =
        Limits.checkRange("key count", payload.getLong(), 0, growth.capacity(count - 1));
    return new ScalableBloomFilter<>(spec, growth, stages, lastCount);
  }
}
