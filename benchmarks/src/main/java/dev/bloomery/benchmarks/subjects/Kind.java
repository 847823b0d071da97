package dev.bloomery.benchmarks.subjects;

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
import java.util.Locale;

/** Bloomery's approximate kinds, each driven in batches. */
public enum Kind {
  BLOOM,
  CLASSIC,
  SCALABLE,
  WINDOW,
  COUNTING,
  SPECTRAL,
  DYNAMIC_COUNT,
  D_LEFT,
  CUCKOO,
  FUSE;

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public Subject create(long capacity, double rate) {
    Keys<Long> keys = Keys.LONG;
    return switch (this) {
      case BLOOM -> Ours.batches(BloomFilter.ofLongs(capacity, rate));
      case CLASSIC -> Ours.batches(BloomFilter.ofLongs(keys, BloomPlan.classic(capacity, rate)));
      case SCALABLE -> Ours.hashBatches(ScalableBloomFilter.create(keys, rate));
      case WINDOW -> Ours.hashBatches(WindowFilter.create(keys, capacity, rate));
      case COUNTING -> Ours.hashBatches(CountingBloomFilter.create(keys, capacity, rate));
      case SPECTRAL -> Ours.hashBatches(SpectralBloomFilter.create(keys, capacity, rate));
      case DYNAMIC_COUNT -> Ours.hashBatches(DynamicCountFilter.create(keys, capacity, rate));
      case D_LEFT -> Ours.hashBatches(DLeftFilter.create(keys, capacity, rate));
      case CUCKOO -> Ours.hashBatches(CuckooFilter.create(keys, capacity, rate));
      case FUSE -> Ours.fuse(capacity, rate, Ours::hashBatches);
    };
  }
}
