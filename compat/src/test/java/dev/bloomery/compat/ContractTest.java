package dev.bloomery.compat;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;

import dev.bloomery.AddableFilter;
import dev.bloomery.Filter;
import dev.bloomery.Keys;
import dev.bloomery.testing.AddableContract;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContractTest {
  private abstract static class Foreign implements AddableContract {
    private final Format format;

    Foreign(Format format) {
      this.format = format;
    }

    @Override
    public AddableFilter<String> create(long capacity, double rate) {
      return format.create(Keys.STRING, capacity, rate);
    }

    @Override
    public int raceRounds() {
      return 2;
    }

    @Override
    public int racers() {
      return 4;
    }

    /** A foreign sizing may miss the rate asked for, but then the statistics must say so. */
    @Override
    @ParameterizedTest
    @ValueSource(doubles = {0.1, 0.01, 0.001, 1e-4})
    public void keepsItsRateAtCapacity(double rate) throws Exception {
      List<String> keys = keys("in", 10_000);
      Filter<String> filter = filterOf(keys, rate);
      assertRateAtMost(hits(filter, keys("out", 50_000)), 50_000, filter.stats().rate());
    }
  }

  @Nested
  class Go extends Foreign {
    Go() {
      super(Format.GO);
    }
  }

  @Nested
  class Guava32 extends Foreign {
    Guava32() {
      super(Format.GUAVA_32);
    }
  }

  @Nested
  class Guava64 extends Foreign {
    Guava64() {
      super(Format.GUAVA_64);
    }
  }

  @Nested
  class SparkV1 extends Foreign {
    SparkV1() {
      super(Format.SPARK_V1);
    }
  }

  @Nested
  class SparkV2 extends Foreign {
    SparkV2() {
      super(Format.SPARK_V2);
    }
  }

  @Nested
  class Parquet extends Foreign {
    Parquet() {
      super(Format.PARQUET);
    }
  }

  @Nested
  class Textbook extends Foreign {
    Textbook() {
      super(Format.TEXTBOOK);
    }
  }

  @Nested
  class Bip37 extends Foreign {
    Bip37() {
      super(Format.BIP37);
    }

    /** The tests of threads ask for more room than the format has, and get its largest filter. */
    @Override
    public AddableFilter<String> create(long capacity, double rate) {
      boolean tooLarge = capacity > 30_000 && capacity < Integer.MAX_VALUE;
      return tooLarge
          ? Bip37Filter.exact(Keys.STRING, 36_000, 20, 0, 0)
          : super.create(capacity, rate);
    }
  }
}
