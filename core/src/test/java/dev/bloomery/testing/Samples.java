package dev.bloomery.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Filter;
import dev.bloomery.StorableFilter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.List;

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
}
