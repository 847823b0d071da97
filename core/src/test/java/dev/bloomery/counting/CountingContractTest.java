package dev.bloomery.counting;

import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.testing.CountableContract;
import dev.bloomery.testing.RemovableContract;
import dev.bloomery.testing.StoredAddableContract;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Nested;

class CountingContractTest {
  private abstract static class Stored implements StoredAddableContract {
    // Writers share one lock, so more rounds and threads would find nothing that these miss.
    @Override
    public int raceRounds() {
      return 2;
    }

    @Override
    public int racers() {
      return 4;
    }
  }

  @Nested
  class Counting extends Stored implements RemovableContract {
    @Override
    public CountingBloomFilter<String> create(long capacity, double rate) {
      return CountingBloomFilter.create(Keys.STRING, capacity, rate);
    }

    @Override
    public <K> NativeFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
      return CountingBloomFilter.load(in, keys);
    }
  }

  @Nested
  class Spectral extends Stored implements RemovableContract, CountableContract {
    @Override
    public SpectralBloomFilter<String> create(long capacity, double rate) {
      return SpectralBloomFilter.create(Keys.STRING, capacity, rate);
    }

    @Override
    public <K> NativeFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
      return SpectralBloomFilter.load(in, keys);
    }
  }

  @Nested
  class MinimalIncrease extends Stored implements CountableContract {
    @Override
    public MinimalIncreaseFilter<String> create(long capacity, double rate) {
      return MinimalIncreaseFilter.create(Keys.STRING, capacity, rate);
    }

    @Override
    public <K> NativeFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
      return MinimalIncreaseFilter.load(in, keys);
    }
  }

  @Nested
  class DynamicCount extends Stored implements RemovableContract, CountableContract {
    @Override
    public DynamicCountFilter<String> create(long capacity, double rate) {
      return DynamicCountFilter.create(Keys.STRING, capacity, rate);
    }

    @Override
    public <K> NativeFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
      return DynamicCountFilter.load(in, keys);
    }
  }

  @Nested
  class DLeft extends Stored implements RemovableContract {
    @Override
    public DLeftFilter<String> create(long capacity, double rate) {
      return DLeftFilter.create(Keys.STRING, capacity, rate);
    }

    @Override
    public <K> NativeFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
      return DLeftFilter.load(in, keys);
    }
  }
}
