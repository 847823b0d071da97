package dev.bloomery.fuzz;

import static dev.bloomery.Keys.LONG;
import static dev.bloomery.compat.GuavaFilter.Strategy.MURMUR128_MITZ_32;
import static dev.bloomery.compat.TextbookFilter.BLOOMX_HASHES;
import static dev.bloomery.fuzz.Seeds.filled;
import static dev.bloomery.fuzz.Seeds.withRepeats;
import static dev.bloomery.testing.Samples.bytesOf;

import dev.bloomery.Filter;
import dev.bloomery.FilterFormatException;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.bitmap.Bitmap;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.ScalableBloomFilter;
import dev.bloomery.bloom.WindowFilter;
import dev.bloomery.compat.Bip158Filter;
import dev.bloomery.compat.Bip37Filter;
import dev.bloomery.compat.GoFilter;
import dev.bloomery.compat.GuavaFilter;
import dev.bloomery.compat.ParquetFilter;
import dev.bloomery.compat.SparkFilter;
import dev.bloomery.compat.TextbookFilter;
import dev.bloomery.compressed.PackedFilter;
import dev.bloomery.counting.CountingBloomFilter;
import dev.bloomery.counting.DLeftFilter;
import dev.bloomery.counting.DynamicCountFilter;
import dev.bloomery.counting.MinimalIncreaseFilter;
import dev.bloomery.counting.SpectralBloomFilter;
import dev.bloomery.cuckoo.CuckooFilter;
import dev.bloomery.file.FilterFiles;
import dev.bloomery.filters.Filters;
import dev.bloomery.fuse.FuseFilter;
import dev.bloomery.fuzz.Seeds.Recipe;
import dev.bloomery.growing.GrowingFilter;
import dev.bloomery.ribbon.RibbonFilter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Every reader of stored filters, and those of the command's input. */
final class Targets {
  private static final String BLOCK_HASH = "5a".repeat(32);
  private static final InstantSource SAVING =
      InstantSource.fixed(Instant.parse("2026-01-01T00:00:00Z"));
  private static final InstantSource LOADING = InstantSource.offset(SAVING, Duration.ofMinutes(40));
  private static final Recipe[] BLOOM_LAYOUTS = {
    filled(BloomFilter::create),
    filled((keys, n, p) -> BloomFilter.create(keys, BloomPlan.classic(n, p)))
  };

  private static final Recipe[] GROWING = {
    filled((keys, n, p) -> GrowingFilter.create(keys, p)),
    filled((keys, n, p) -> withRepeats(GrowingFilter.create(keys, p))),
    filled((keys, n, p) -> aboutToSplit(p, n))
  };

  static final List<Target> ALL =
      List.of(
          own("bloom", BloomFilter::load, BLOOM_LAYOUTS),
          new Target("mapped", Seeds.of(BLOOM_LAYOUTS), Targets::map),
          own(
              "scalable",
              ScalableBloomFilter::load,
              filled((keys, n, p) -> ScalableBloomFilter.create(keys, 1 + n / 8, p))),
          own("growing", GrowingFilter::load, GROWING),
          new Target("growing-mapped", Seeds.of(GROWING), Targets::mapGrowing),
          own(
              "window",
              (in, keys) -> WindowFilter.load(in, keys, LOADING),
              filled(WindowFilter::create),
              // This one grows.
              filled((keys, n, p) -> WindowFilter.create(keys, 1, p, Duration.ofHours(1), SAVING)),
              filled((keys, n, p) -> WindowFilter.create(keys, n, p, Duration.ofHours(1), SAVING))),
          packed("packed", PackedFilter::pack),
          packed("delta", filter -> PackedFilter.delta(filter, base(filter.plan()))),
          own("counting", CountingBloomFilter::load, filled(CountingBloomFilter::create)),
          own("spectral", SpectralBloomFilter::load, filled(SpectralBloomFilter::create)),
          own(
              "minimal-increase",
              MinimalIncreaseFilter::load,
              filled(MinimalIncreaseFilter::create)),
          own("dynamic-count", DynamicCountFilter::load, filled(DynamicCountFilter::create)),
          own("d-left", DLeftFilter::load, filled(DLeftFilter::create)),
          own(
              "cuckoo",
              CuckooFilter::load,
              filled(CuckooFilter::create),
              filled((keys, n, p) -> withRepeats(CuckooFilter.create(keys, n, p)))),
          own("fuse", FuseFilter::load, (n, p, keys) -> FuseFilter.build(LONG, keys, p)),
          own("ribbon", RibbonFilter::load, (n, p, keys) -> RibbonFilter.build(LONG, keys, p)),
          own(
              "bitmap",
              Bitmap::load,
              filled((keys, n, p) -> new Bitmap()),
              filled((keys, n, p) -> new Bitmap().set(n << 30))),
          foreign("go", GoFilter::load, GoFilter::load, filled(GoFilter::create)),
          new Target(
              "go-json", Seeds.of(filled(GoFilter::create, GoFilter::asJson)), Targets::readGoJson),
          foreign(
              "guava",
              GuavaFilter::load,
              GuavaFilter::load,
              filled(GuavaFilter::create),
              filled((keys, n, p) -> GuavaFilter.create(keys, n, p, MURMUR128_MITZ_32))),
          foreign(
              "spark",
              SparkFilter::load,
              SparkFilter::load,
              filled(SparkFilter::create),
              filled(SparkFilter::createV1)),
          foreign(
              "parquet", ParquetFilter::load, ParquetFilter::load, filled(ParquetFilter::create)),
          foreign("bip37", Bip37Filter::load, Bip37Filter::load, filled(Bip37Filter::create)),
          foreign(
              "bip158",
              (in, keys) -> Bip158Filter.load(in, keys, BLOCK_HASH),
              (path, keys) -> Bip158Filter.load(path, keys, BLOCK_HASH),
              (n, p, keys) -> Bip158Filter.create(LONG, keys, BLOCK_HASH)),
          foreign(
              "textbook",
              (in, keys) -> TextbookFilter.load(in, keys, BLOOMX_HASHES),
              (path, keys) -> TextbookFilter.load(path, keys, BLOOMX_HASHES),
              filled((keys, n, p) -> TextbookFilter.create(keys, n, p, BLOOMX_HASHES))),
          InputTargets.TABLE,
          InputTargets.LAYOUT,
          InputTargets.JSON);

  /** The {@code load} of a kind, from a stream or a path. */
  private interface Loader<S> {
    Filter<Long> load(S source, Keys<Long> keys) throws IOException;
  }

  private Targets() {}

  static Target named(String name) {
    return ALL.stream().filter(target -> target.name().equals(name)).findFirst().orElseThrow();
  }

  /** Bloomery's format: first with whatever size its header claims, then with the true one. */
  private static Target own(String name, Loader<InputStream> loader, Recipe... recipes) {
    return new Target(
        name,
        Seeds.of(recipes),
        (input, file) -> {
          byte[] lying = Checksums.repair(input, false);
          mayRefuse(() -> loader.load(new ByteArrayInputStream(lying), LONG));
          byte[] truthful = Checksums.repair(input, true);
          mayRefuse(() -> FilterFiles.load(write(file, truthful)));
          mayRefuse(() -> FilterFiles.verify(file));
          Workout.run(
              loader.load(new ByteArrayInputStream(truthful), LONG), in -> loader.load(in, LONG));
        });
  }

  private static Target packed(String name, Function<BloomFilter<Long>, StorableFilter> pack) {
    return new Target(
        name,
        Seeds.of(filled(BloomFilter::create, pack)),
        (input, file) -> {
          byte[] lying = Checksums.repair(input, false);
          mayRefuse(() -> PackedFilter.load(new ByteArrayInputStream(lying), LONG));
          PackedFilter<Long> packed =
              PackedFilter.load(write(file, Checksums.repair(input, true)), LONG);
          bytesOf(packed);
          Workout.run(
              packed.isDelta() ? packed.unpack(base(packed.plan())) : packed.unpack(),
              in -> BloomFilter.load(in, LONG));
        });
  }

  /** Follows a mutated plan, so that a delta is decoded and not just found to be for another. */
  private static BloomFilter<Long> base(BloomPlan plan) {
    BloomFilter<Long> base = BloomFilter.create(LONG, plan);
    base.add(1L);
    return base;
  }

  private static Target foreign(
      String name, Loader<InputStream> fromStream, Loader<Path> fromFile, Recipe... recipes) {
    return new Target(
        name,
        Seeds.of(recipes),
        (input, file) -> {
          mayRefuse(() -> fromFile.load(write(file, input), LONG));
          Workout.run(
              fromStream.load(new ByteArrayInputStream(input), LONG),
              in -> fromStream.load(in, LONG));
        });
  }

  private static void map(byte[] input, Path file) throws IOException {
    write(file, Checksums.repair(input, true));
    try (MappedFilter<Long> filter = Filters.map(file, LONG)) {
      Workout.run(filter, in -> BloomFilter.load(in, LONG));
    }
  }

  /** Leaves the last of so many further keys to make a third page. */
  private static GrowingFilter<Long> aboutToSplit(double rate, long further) {
    GrowingFilter<Long> filter = GrowingFilter.create(LONG, rate);
    filter.addAll(LongStream.range(further - filter.stats().capacity() - 1, 0).toArray());
    return filter;
  }

  /** A mapped file is not read ahead, so only a lookup can come upon a page that is wrong. */
  private static void mapGrowing(byte[] input, Path file) throws IOException {
    write(file, Checksums.repair(input, true));
    try (MappedFilter<Long> filter = Filters.map(file, LONG)) {
      filter.mightContainEach(LongStream.range(0, 200).boxed().toList(), new boolean[200]);
      Workout.checkStats(filter.stats());
    } catch (UncheckedIOException damaged) {
      throw damaged.getCause();
    }
  }

  private static void readGoJson(byte[] input, Path file) throws IOException {
    GoFilter<Long> filter = GoFilter.loadJson(write(file, input), LONG);
    Workout.run(
        filter,
        in ->
            GoFilter.loadJson(
                new ByteArrayInputStream(bytesOf(GoFilter.load(in, LONG).asJson())), LONG));
  }

  /** Truncating the old file would flush it to disk, and pull it from under a live mapping. */
  private static Path write(Path file, byte[] bytes) throws IOException {
    Files.deleteIfExists(file);
    return Files.write(file, bytes);
  }

  private interface Load {
    void run() throws IOException;
  }

  private static void mayRefuse(Load load) throws IOException {
    try {
      load.run();
    } catch (FilterFormatException refused) {
      // The other ways to read the input are still worth trying.
    }
  }
}
