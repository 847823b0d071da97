package dev.bloomery.benchmarks.subjects;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.ScalableBloomFilter;
import dev.bloomery.bloom.WindowFilter;
import dev.bloomery.counting.CountingBloomFilter;
import dev.bloomery.counting.DLeftFilter;
import dev.bloomery.counting.DynamicCountFilter;
import dev.bloomery.counting.SpectralBloomFilter;
import dev.bloomery.cuckoo.CuckooFilter;
import dev.bloomery.growing.GrowingFilter;
import java.util.Locale;

/** Bloomery's approximate kinds, each driven in batches. */
public enum Kind {
  BLOOM,
  CLASSIC,
  SCALABLE,
  GROWING,
  WINDOW,
  COUNTING,
  SPECTRAL,
  DYNAMIC_COUNT,
  D_LEFT,
  CUCKOO,
  FUSE,
  RIBBON;

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public Subject create(long capacity, double rate) {
    return switch (this) {
      case BLOOM -> Ours.batches(BloomFilter.ofLongs(capacity, rate));
      case FUSE -> Ours.fuse(capacity, rate, Ours::hashBatches);
      case RIBBON -> Ours.ribbon(capacity, rate);
      default -> Ours.hashBatches(empty(capacity, rate));
    };
  }

  /** Makes a filter by its class. One that grows starts small. */
  public AddableHashedFilter<Long> empty(long capacity, double rate) {
    Keys<Long> keys = Keys.LONG;
    return switch (this) {
      case BLOOM -> BloomFilter.ofLongs(capacity, rate);
      case CLASSIC -> BloomFilter.ofLongs(keys, BloomPlan.classic(capacity, rate));
      case SCALABLE -> ScalableBloomFilter.create(keys, rate);
      case GROWING -> GrowingFilter.create(keys, rate);
      case WINDOW -> WindowFilter.create(keys, capacity, rate);
      case COUNTING -> CountingBloomFilter.create(keys, capacity, rate);
      case SPECTRAL -> SpectralBloomFilter.create(keys, capacity, rate);
      case DYNAMIC_COUNT -> DynamicCountFilter.create(keys, capacity, rate);
      case D_LEFT -> DLeftFilter.create(keys, capacity, rate);
      case CUCKOO -> CuckooFilter.create(keys, capacity, rate);
      case FUSE, RIBBON -> throw new IllegalArgumentException(label() + " is built from its keys");
    };
  }
}
