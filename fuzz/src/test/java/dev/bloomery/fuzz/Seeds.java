package dev.bloomery.fuzz;

import static dev.bloomery.testing.Samples.bytesOf;

import dev.bloomery.AddableFilter;
import dev.bloomery.CountableFilter;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Small valid filters for the fuzzer to mutate: empty, full, with repeats and with metadata. */
final class Seeds {
  private static final List<Size> SIZES =
      List.of(
          new Size(1, 0.5, 0),
          new Size(20, 0.01, 20),
          new Size(60, 1e-9, 30),
          new Size(300, 0.02, 300));

  private record Size(int capacity, double rate, int count) {}

  /** Makes a filter that is sized for some keys and holds these. */
  interface Recipe {
    StorableFilter build(long capacity, double rate, List<Long> keys);
  }

  /** The {@code create} of a kind. */
  interface Creator<F> {
    F create(Keys<Long> keys, long capacity, double rate);
  }

  private Seeds() {}

  static Supplier<List<byte[]>> of(Recipe... recipes) {
    return () -> {
      List<byte[]> seeds = new ArrayList<>();
      for (Recipe recipe : recipes) {
        for (Size size : SIZES) {
          List<Long> keys = LongStream.range(0, size.count).boxed().toList();
          StorableFilter filter = recipe.build(size.capacity, size.rate, keys);
          if (filter instanceof NativeFilter<?> own && size.count == size.capacity) {
            own.metadata().put("name", "value");
          }
          seeds.add(bytesOf(filter));
        }
      }
      return seeds;
    };
  }

  static <F extends AddableFilter<Long> & StorableFilter> Recipe filled(Creator<F> creator) {
    return filled(creator, filter -> filter);
  }

  /** Fills a filter, and then gives it in another form. */
  static <F extends AddableFilter<Long>> Recipe filled(
      Creator<F> creator, Function<F, StorableFilter> form) {
    return (capacity, rate, keys) -> {
      F filter = creator.create(Keys.LONG, capacity, rate);
      filter.addAll(keys);
      if (filter instanceof CountableFilter<Long> countable && !keys.isEmpty()) {
        countable.add(keys.get(0), 1L << keys.size() % 41);
      }
      return form.apply(filter);
    };
  }

  /** Adds one key so often that a cuckoo filter's buckets or a counter cannot hold it. */
  static <F extends AddableFilter<Long>> F withRepeats(F filter) {
    for (int i = 0; i < 20; i++) {
      filter.add(0L);
    }
    return filter;
  }
}
