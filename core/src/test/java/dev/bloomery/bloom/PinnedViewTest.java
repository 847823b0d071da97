package dev.bloomery.bloom;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.bloomery.Keys;
import dev.bloomery.compressed.PackedFilter;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Reads of a filter that, like one in Redis, can be rebuilt to another size at any moment. */
class PinnedViewTest {
  private final BloomFilter<String> small = filled(1_000);
  private final BloomFilter<String> large = filled(50_000);

  private static BloomFilter<String> filled(long capacity) {
    BloomFilter<String> filter = BloomFilter.create(Keys.STRING, capacity, 0.01);
    filter.addAll(keys("in", 1_000));
    return filter;
  }

  /** Returns a view that gives a stale plan, and the current generation's words. */
  @SuppressWarnings("unchecked")
  private BloomView<String> rebuilt(Supplier<BloomFilter<String>> current) {
    InvocationHandler handler =
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "plan" -> small.plan();
              case "sampleStats" -> InvocationHandler.invokeDefault(proxy, method, arguments);
              default -> method.invoke(current.get(), arguments);
            };
    return (BloomView<String>)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {BloomView.class}, handler);
  }

  @Test
  void everyReadSeesOneGeneration() throws IOException {
    BloomView<String> view = rebuilt(() -> large);
    byte[] expected = bytesOf(large);
    BloomFilter<String> empty = BloomFilter.create(Keys.STRING, large.plan());
    assertThat(bytesOf(BloomView.union(List.of(view)))).isEqualTo(expected);
    assertThat(BloomView.union(List.of(view, empty)).stats()).isEqualTo(large.stats());
    assertThat(bytesOf(BloomFilter.copyOf(view))).isEqualTo(expected);
    assertThat(bytesOf(PackedFilter.pack(view).unpack())).isEqualTo(expected);
    assertThat(bytesOf(PackedFilter.delta(view, empty).unpack(empty))).isEqualTo(expected);
    assertThat(bytesOf(PackedFilter.delta(empty, view).unpacking(view))).isEqualTo(bytesOf(empty));
    assertThat(view.sampleStats()).isEqualTo(large.sampleStats());
    assertThat(small.isCompatible(view)).isFalse();
    assertThatIllegalArgumentException().isThrownBy(() -> small.merge(view));
    empty.merge(view);
    assertThat(hits(empty, keys("in", 1_000))).isEqualTo(1_000);
  }

  @Test
  void aUnionFailsOnceOneOfItsPartsHasAnotherSize() {
    AtomicReference<BloomFilter<String>> current = new AtomicReference<>(small);
    BloomView<String> union = BloomView.union(List.of(small, rebuilt(current::get)));
    current.set(large);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bytesOf(union))
        .withMessageContaining("differ in capacity");
  }
}
