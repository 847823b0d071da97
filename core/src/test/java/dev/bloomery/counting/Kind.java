package dev.bloomery.counting;

import dev.bloomery.Keys;
import java.util.function.ToLongBiFunction;

/** The package's filters, for tests that hold for several of them. */
@SuppressWarnings("ImmutableEnumChecker") // The fields are static methods.
enum Kind {
  COUNTING(CountingBloomFilter::create, CountingBloomFilter::bitsFor),
  SPECTRAL(SpectralBloomFilter::create, SpectralBloomFilter::bitsFor),
  MINIMAL_INCREASE(MinimalIncreaseFilter::create, MinimalIncreaseFilter::bitsFor),
  DYNAMIC_COUNT(DynamicCountFilter::create, DynamicCountFilter::bitsFor),
  D_LEFT(DLeftFilter::create, DLeftFilter::bitsFor);

  private interface Factory {
    TableFilter<Long> create(Keys<Long> keys, long capacity, double rate);
  }

  private final Factory factory;
  private final ToLongBiFunction<Long, Double> size;

  Kind(Factory factory, ToLongBiFunction<Long, Double> size) {
    this.factory = factory;
    this.size = size;
  }

  TableFilter<Long> create(long seed, long capacity, double rate) {
    return factory.create(Keys.LONG.withSeed(seed), capacity, rate);
  }

  long bitsFor(long capacity, double rate) {
    return size.applyAsLong(capacity, rate);
  }
}
