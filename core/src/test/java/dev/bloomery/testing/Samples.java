package dev.bloomery.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Filter;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.StorableFilter;
import dev.bloomery.bloom.BloomCodecs;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.internal.storage.WordSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.LongBuffer;
import java.util.AbstractList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Keys to test with, and the checks that most tests end in. */
public final class Samples {
  private Samples() {}

  /** Returns distinct keys; lists with different prefixes share none. */
  public static List<String> keys(String prefix, int count) {
    return new AbstractList<>() {
      @Override
      public String get(int index) {
        return prefix + "/" + index;
      }

      @Override
      public int size() {
        return count;
      }
    };
  }

  /** Counts the keys that a filter reports present. */
  public static <K> int hits(Filter<K> filter, List<? extends K> keys) {
    boolean[] answers = new boolean[keys.size()];
    filter.mightContainEach(keys, answers);
    return count(answers);
  }

  public static int count(boolean[] answers) {
    int count = 0;
    for (boolean answer : answers) {
      count += answer ? 1 : 0;
    }
    return count;
  }

  /** Allows four standard deviations of sampling error. */
  public static void assertRateAtMost(long hits, long queries, double rate) {
    assertThat((double) hits)
        .as("false positives in %d queries at rate %s", queries, rate)
        .isLessThanOrEqualTo(queries * rate + 4 * Math.sqrt(queries * rate));
  }

  public static byte[] bytesOf(StorableFilter filter) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      filter.save(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  /** Returns a Bloom filter whose words a function gives, by their index. */
  public static <K> BloomFilter<K> fromWords(Keys<K> keys, BloomPlan plan, LongUnaryOperator word) {
    return BloomCodecs.copyOf(keys, plan, new Metadata(), WordSource.of(word));
  }

  /** Returns one word of a Bloom filter. */
  public static long word(BloomView<?> filter, long index) {
    LongBuffer word = LongBuffer.allocate(1);
    filter.readWords(index, word);
    return word.get(0);
  }
}
