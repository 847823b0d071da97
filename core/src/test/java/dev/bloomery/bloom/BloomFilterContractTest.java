package dev.bloomery.bloom;

import dev.bloomery.AddableFilter;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.testing.StoredAddableContract;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Nested;

class BloomFilterContractTest {
  private abstract static class Fixed implements StoredAddableContract {
    @Override
    public <K> NativeFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
      return BloomFilter.load(in, keys);
    }
  }

  @Nested
  class Default extends Fixed {
    @Override
    public AddableFilter<String> create(long capacity, double rate) {
      return BloomFilter.create(Keys.STRING, capacity, rate);
    }

    @Override
    public int raceRounds() {
      return 100;
    }
  }

  @Nested
  class Classic extends Fixed {
    @Override
    public AddableFilter<String> create(long capacity, double rate) {
      return BloomFilter.create(Keys.STRING, BloomPlan.classic(capacity, rate));
    }
  }

  @Nested
  class Scalable implements StoredAddableContract {
    @Override
    public AddableFilter<String> create(long capacity, double rate) {
      // Start small, so that every promise is tested across growth.
      boolean usual = capacity > 100 && capacity < Integer.MAX_VALUE;
      return ScalableBloomFilter.create(Keys.STRING, usual ? 100 : capacity, rate);
    }

    @Override
    public <K> NativeFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
      return ScalableBloomFilter.load(in, keys);
    }
  }
}
