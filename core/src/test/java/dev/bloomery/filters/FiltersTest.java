package dev.bloomery.filters;

import static dev.bloomery.filters.Kinds.MEMBERS;
import static dev.bloomery.filters.Kinds.OTHERS;
import static dev.bloomery.filters.Kinds.filled;
import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.data.Percentage.withPercentage;

import com.sun.management.ThreadMXBean;
import dev.bloomery.Ability;
import dev.bloomery.AddableFilter;
import dev.bloomery.AddableHashedFilter;
import dev.bloomery.ClearableFilter;
import dev.bloomery.CountView;
import dev.bloomery.CountableFilter;
import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.RemovableFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.bitmap.Bitmap;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.format.Header;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FiltersTest {
  static Stream<FilterVariant> addable() {
    return Kinds.able(Ability.ADD);
  }

  static Stream<FilterVariant> hashing() {
    return FilterVariant.all().stream().filter(variant -> !variant.can(Ability.EXACT));
  }

  static Stream<FilterVariant> mergeable() {
    return Kinds.able(Ability.MERGE);
  }

  static Stream<FilterVariant> removable() {
    return Kinds.able(Ability.REMOVE);
  }

  static Stream<FilterVariant> countable() {
    return Kinds.able(Ability.COUNT);
  }

  @Test
  void headerIsTheOneThatSaveWrites() throws IOException {
    for (FilterVariant variant : FilterVariant.all()) {
      NativeFilter<Long> filter = filled(variant);
      filter.metadata().put("source", "crawl");
      Header stored = Header.read(new ByteArrayInputStream(bytesOf(filter)));
      assertThat(filter.header()).as(variant.name()).isEqualTo(stored.summary());
      assertThat(FilterPlan.of(stored.summary()).variant()).isEqualTo(variant);
    }
  }

  @Test
  void everyKindButThePackedOneIsRegistered() {
    assertThat(FilterVariant.all().stream().map(FilterVariant::kind).distinct())
        .containsExactlyInAnyOrderElementsOf(EnumSet.complementOf(EnumSet.of(FilterKind.PACKED)));
    assertThat(FilterVariant.named("Dynamic_Count").kind()).isEqualTo(FilterKind.DYNAMIC_COUNT);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FilterVariant.named("blom"))
        .withMessageContainingAll("blom", "cuckoo");
  }

  @ParameterizedTest
  @MethodSource("addable")
  void aPlanKnowsItsFiltersSizeAndRate(FilterVariant variant) {
    FilterPlan plan = FilterPlan.of(variant, 20_480, 0.01);
    NativeFilter<Long> filter = Filters.build(Keys.LONG, plan, Kinds.longs(0, 20_480));
    assertThat(plan.bits()).isCloseTo(filter.stats().bits(), withPercentage(2));
    assertThat(plan.rateAt(20_480)).isBetween(0.9 * filter.stats().currentRate(), 0.01);
    assertThat(plan.rateAt(0)).isZero();
    assertThat(Filters.planOf(filter).variant()).isSameAs(variant);
    if (!plan.can(Ability.EXACT)) {
      assertThat(Filters.planOf(filter)).isEqualTo(plan).hasSameHashCodeAs(plan);
    }
  }

  @ParameterizedTest
  @MethodSource("hashing")
  void buildsFromHashesWhatItBuildsFromKeys(FilterVariant variant) {
    FilterPlan plan = FilterPlan.of(variant, 3_000, 0.01);
    List<Long> keys = Kinds.longs(0, 2_500);
    assertThat(
            bytesOf(
                Filters.buildFromHashes(Keys.LONG, plan, keys.stream().mapToLong(Keys.LONG::hash))))
        .isEqualTo(bytesOf(Filters.build(Keys.LONG, plan, keys)));
  }

  @Test
  void refusesWhatAKindCannotBe() {
    FilterPlan fuse = FilterPlan.of(FilterKind.FUSE, 10, 0.01);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Filters.create(Keys.LONG, fuse))
        .withMessageContaining("Filters.build");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fuse.withWindow(Duration.ofMinutes(1)))
        .withMessageContaining("no window");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FilterPlan.of(FilterKind.CUCKOO, 10, 2))
        .withMessage("rate must be between 0 and 1, got 2");
  }

  @Test
  void keepsAWindowAndAnExactShape() {
    FilterPlan timed =
        FilterPlan.of(FilterKind.WINDOW, 100, 0.01).withWindow(Duration.ofMinutes(1));
    assertThat(Filters.planOf(Filters.create(Keys.STRING, timed)).window())
        .contains(Duration.ofMinutes(1));
    BloomPlan exact = BloomPlan.exact(1_000, 3);
    assertThat(Filters.planOf(Filters.create(Keys.STRING, FilterPlan.of(exact))).bloomPlan())
        .contains(exact);
  }

  @ParameterizedTest
  @MethodSource(Kinds.ALL)
  void goesToBytesAndBack(FilterVariant variant) throws IOException {
    NativeFilter<Long> filter = filled(variant);
    byte[] bytes = Filters.toBytes(filter);
    assertThat(bytes).isEqualTo(bytesOf(filter));
    NativeFilter<Long> back = Filters.fromBytes(bytes, Keys.LONG);
    assertThat(bytesOf(back)).isEqualTo(bytes);
    assertThat(hits(back, MEMBERS)).isEqualTo(MEMBERS.size());
    assertThatThrownBy(() -> Filters.fromBytes(Arrays.copyOf(bytes, bytes.length + 1), Keys.LONG))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContaining("stray");
  }

  @ParameterizedTest
  @MethodSource("addable")
  void aCopyIsEqualAndIndependent(FilterVariant variant) {
    NativeFilter<Long> filter = filled(variant);
    // Repeats bring in the parts of a kind that only they use.
    ((AddableFilter<Long>) filter).addAll(Collections.nCopies(40, 5L));
    byte[] before = bytesOf(filter);
    NativeFilter<Long> copy = Filters.copy(filter);
    assertThat(bytesOf(copy)).isEqualTo(before);
    assertThat(copy.stats()).isEqualTo(filter.stats());

    ((AddableFilter<Long>) copy).addAll(OTHERS);
    ((AddableFilter<Long>) copy).addAll(Collections.nCopies(40, 5L));
    copy.metadata().put("source", "copy");
    assertThat(hits(copy, OTHERS)).isEqualTo(OTHERS.size());
    assertThat(bytesOf(filter)).isEqualTo(before);
  }

  @ParameterizedTest
  @MethodSource("addable")
  void clearsAndFillsAgain(FilterVariant variant) throws IOException {
    NativeFilter<Long> filter = filled(variant);
    ((AddableFilter<Long>) filter).addAll(Collections.nCopies(40, 5L));
    ((ClearableFilter) filter).clear();
    assertThat(hits(filter, MEMBERS)).isZero();
    assertThat(filter.stats().estimatedKeys()).isZero();

    ((AddableFilter<Long>) filter).addAll(OTHERS);
    NativeFilter<Long> back = Filters.fromBytes(bytesOf(filter), Keys.LONG);
    assertThat(hits(back, OTHERS)).isEqualTo(OTHERS.size());
    assertThat(back.metadata().get("source")).contains("test");
  }

  @ParameterizedTest
  @MethodSource(Kinds.ALL)
  void estimatesDistinctKeys(FilterVariant variant) {
    List<Long> thrice = Stream.of(MEMBERS, MEMBERS, MEMBERS).flatMap(List::stream).toList();
    NativeFilter<Long> filter =
        Filters.build(Keys.LONG, FilterPlan.of(variant, 10_000, 0.01), thrice);
    assertThat(filter.stats().estimatedKeys()).isBetween(970L, 1_030L);
  }

  @ParameterizedTest
  @MethodSource("mergeable")
  void mergesWhatItCallsCompatible(FilterVariant variant) {
    NativeFilter<Long> filter = filled(variant);
    assertThat(Filters.isCompatible(filter, filled(variant, OTHERS))).isTrue();
    Filters.merge(filter, filled(variant, OTHERS));
    assertThat(hits(filter, Kinds.longs(0, 2_000))).isEqualTo(2_000);

    List<NativeFilter<Long>> misfits =
        new ArrayList<>(List.of(filled(FilterVariant.named("cuckoo"))));
    if (!variant.can(Ability.EXACT)) {
      misfits.add(Filters.create(Keys.LONG, Filters.planOf(filter)));
      misfits.add(Filters.create(filter.keys(), FilterPlan.of(variant, 9_000, 1e-6)));
    }
    for (NativeFilter<Long> misfit : misfits) {
      assertThat(Filters.isCompatible(filter, misfit)).isFalse();
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Filters.merge(filter, misfit))
          .withMessageContaining("differ in");
    }
  }

  @Test
  void mergesBitmapsWithAndWithoutKeys() {
    Bitmap bare = new Bitmap().set(1);
    NativeFilter<Long> keyed = new Bitmap().set(2).withKeys(Keys.LONG);
    assertThat(Filters.isCompatible(bare, keyed)).isTrue();
    Filters.merge(bare, keyed);
    Filters.merge(keyed, new Bitmap().set(3));
    assertThat(bare.stream()).containsExactly(1L, 2L);
    assertThat(Kinds.longs(0, 5)).filteredOn(keyed::mightContain).containsExactly(2L, 3L);
  }

  @Test
  @SuppressWarnings("unchecked")
  void mergesFromItsKindInAnotherHome() {
    FilterVariant counting = FilterVariant.named("counting");
    NativeFilter<Long> stored = filled(counting, OTHERS);
    NativeFilter<Long> remote =
        (NativeFilter<Long>)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {NativeFilter.class},
                (proxy, method, arguments) -> method.invoke(stored, arguments));
    NativeFilter<Long> target = filled(counting);
    assertThat(Filters.isCompatible(target, remote)).isTrue();
    Filters.merge(target, remote);
    assertThat(hits(target, Kinds.longs(0, 2_000))).isEqualTo(2_000);
  }

  @ParameterizedTest
  @MethodSource("removable")
  void removesABatchAsItRemovesSingleKeys(FilterVariant variant) {
    NativeFilter<Long> batched = filled(variant);
    NativeFilter<Long> single = filled(variant);
    List<Long> keys = Kinds.longs(500, 3_500);
    boolean[] answers = new boolean[keys.size()];
    ((RemovableFilter<Long>) batched).removeEach(keys, answers);
    for (int i = 0; i < answers.length; i++) {
      assertThat(answers[i])
          .isEqualTo(((RemovableFilter<Long>) single).remove(keys.get(i)))
          .isEqualTo(i < 500);
    }
    assertThat(bytesOf(batched)).isEqualTo(bytesOf(single));
  }

  @ParameterizedTest
  @MethodSource("countable")
  void countsABatch(FilterVariant variant) {
    NativeFilter<Long> filter = Filters.create(Keys.LONG, FilterPlan.of(variant, 100_000, 1e-9));
    List<Long> keys = Kinds.longs(0, 5_000);
    keys.subList(1, 5_000).forEach(key -> ((CountableFilter<Long>) filter).add(key, key));
    long[] counts = new long[keys.size()];
    ((CountView<Long>) filter).countEach(keys, counts);
    assertThat(counts).isEqualTo(LongStream.range(0, 5_000).toArray());
  }

  /** So large that batches fetch ahead, and so full that a cuckoo table has to search. */
  @ParameterizedTest
  @MethodSource("addable")
  void takesLongsInBatchesAsItTakesThemSingly(FilterVariant variant) {
    FilterPlan plan = FilterPlan.of(variant, 1_000_000, 0.01);
    if (Filters.create(Keys.LONG, plan) instanceof AddableHashedFilter<Long> batched
        && !plan.can(Ability.GROW)) {
      AddableHashedFilter<Long> single =
          (AddableHashedFilter<Long>) Filters.create(Keys.LONG, plan);
      long[] keys = LongStream.range(0, 1_100_000).toArray();
      boolean[] answers = new boolean[keys.length];
      batched.addEach(keys, 1, 1_000_000, answers);
      LongStream.range(1, 1_000_000).forEach(single::add);
      assertThat(Arrays.equals(bytesOf((StorableFilter) batched), bytesOf((StorableFilter) single)))
          .isTrue();

      batched.mightContainEach(keys, 900_000, keys.length, answers);
      assertThat(
              IntStream.range(900_000, keys.length)
                  .filter(i -> answers[i] != single.mightContain(keys[i])))
          .isEmpty();
    } else {
      assertThat(plan.can(Ability.GROW)).isTrue();
    }
  }

  @Test
  void refusesLongsForOtherKeys() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BloomFilter.create(Keys.STRING, 10, 0.1).addAll(new long[] {1}))
        .withMessageContainingAll("Keys.LONG", "bytes/1");
  }

  @ParameterizedTest
  @MethodSource(Kinds.ALL)
  void savesAndLoadsASmallFilterInLittleMemory(FilterVariant variant) throws Throwable {
    NativeFilter<Long> filter =
        Filters.build(Keys.LONG, FilterPlan.of(variant, 100, 0.01), Kinds.longs(0, 100));
    byte[] bytes = bytesOf(filter);
    // A growing filter checks each page by decoding it and encoding it again.
    long budget = (variant.kind() == FilterKind.GROWING ? 6L : 2L) * bytes.length + 2560;
    assertThat(allocatedBy(() -> Filters.toBytes(filter))).isLessThan(budget);
    assertThat(allocatedBy(() -> Filters.fromBytes(bytes, Keys.LONG))).isLessThan(budget);
    assertThat(allocatedBy(() -> Filters.load(new ByteArrayInputStream(bytes), Keys.LONG)))
        .isLessThan(budget);
  }

  @ParameterizedTest
  @MethodSource(Kinds.ALL)
  void asksABatchWithoutAllocatingForEachKey(FilterVariant variant) throws Throwable {
    NativeFilter<Long> filter =
        Filters.build(Keys.LONG, FilterPlan.of(variant, 1_000, 0.01), Kinds.longs(0, 1_000));
    if (filter instanceof HashedFilter<?> hashed) {
      long[] hashes = LongStream.range(0, 100_000).map(Keys.LONG::hashLong).toArray();
      boolean[] answers = new boolean[hashes.length];
      assertThat(allocatedBy(() -> hashed.mightContainEachHash(hashes, 0, hashes.length, answers)))
          .isLessThan(hashes.length / 4);
    } else {
      assertThat(variant.kind()).isEqualTo(FilterKind.BITMAP);
    }
  }

  @Test
  void callsAnUnknownKindNewerAndNotDamaged() {
    ByteBuffer file =
        ByteBuffer.wrap(bytesOf(BloomFilter.ofLongs(10, 0.1))).order(ByteOrder.LITTLE_ENDIAN);
    file.putInt(20, 99);
    CRC32C crc = new CRC32C();
    crc.update(file.array(), 0, 16);
    crc.update(file.array(), 20, file.getInt(12) - 20);
    file.putInt(16, (int) crc.getValue());
    assertThatThrownBy(() -> Filters.fromBytes(file.array(), Keys.LONG))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContainingAll("newer release", "kind 99")
        .hasMessageNotContaining("damaged");
  }

  /** The least of several runs, since the JVM's own linking and compiling count against some. */
  private static long allocatedBy(Executable work) throws Throwable {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long least = Long.MAX_VALUE;
    for (int run = 0; run < 5; run++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      work.execute();
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    return least;
  }
}
