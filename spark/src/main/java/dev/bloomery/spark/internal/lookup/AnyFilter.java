package dev.bloomery.spark.internal.lookup;

import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.screening.BlocklistRule;
import java.util.Arrays;
import java.util.List;

/** Tells whether any of some filters with the same keys holds a key. It is for one thread. */
final class AnyFilter implements BlocklistRule.ProbeTest {
  private final Keys<byte[]> keys;
  private final HashedFilter<?>[] hashed;
  private final List<NativeFilter<byte[]>> unhashed;
  private boolean[] more = {};

  AnyFilter(List<NativeFilter<byte[]>> all) {
    keys = all.get(0).keys();
    hashed = all.stream().filter(HashedFilter.class::isInstance).toArray(HashedFilter<?>[]::new);
    unhashed = all.stream().filter(filter -> !(filter instanceof HashedFilter)).toList();
  }

  /** Returns whether a key's hash is all that it takes. */
  boolean isHashed() {
    return unhashed.isEmpty();
  }

  @Override
  public boolean test(byte[] bytes, int offset, int length) {
    long hash = keys.hash(bytes, offset, length);
    for (HashedFilter<?> filter : hashed) {
      if (filter.mightContainHash(hash)) {
        return true;
      }
    }
    if (isHashed()) {
      return false;
    }
    byte[] key = Arrays.copyOfRange(bytes, offset, offset + length);
    return unhashed.stream().anyMatch(filter -> filter.mightContain(key));
  }

  /** Answers for the first so many hashes, if it {@link #isHashed}. */
  void testEach(long[] hashes, int count, boolean[] answers) {
    hashed[0].mightContainEachHash(hashes, 0, count, answers);
    for (int next = 1; next < hashed.length; next++) {
      more = more.length < count ? new boolean[answers.length] : more;
      hashed[next].mightContainEachHash(hashes, 0, count, more);
      for (int i = 0; i < count; i++) {
        answers[i] |= more[i];
      }
    }
  }
}
