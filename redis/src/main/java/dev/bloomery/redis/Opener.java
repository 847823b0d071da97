package dev.bloomery.redis;

import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.redis.internal.layout.Contents;
import dev.bloomery.redis.internal.layout.KindLayout;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.protocol.GenerationSwap;
import dev.bloomery.redis.internal.protocol.GenerationSwap.Purpose;
import dev.bloomery.redis.internal.store.Lifecycle;
import dev.bloomery.redis.internal.store.ManifestTracker;
import dev.bloomery.redis.internal.transfer.PayloadFile;
import dev.bloomery.redis.internal.transfer.Uploads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;

/** Makes handles on the filter of one name, and checks that it is what the caller expects. */
record Opener(Lifecycle lifecycle) {
  /** Returns the manifest of a filter that must exist. */
  Manifest existing() {
    return lifecycle.run(lifecycle.find()).orElseThrow(() -> new NoSuchFilterException(name()));
  }

  <K> RedisFilter<K> openOrCreate(Keys<K> keys, KindLayout asked, Metadata metadata) {
    Manifest manifest = GenerationSwap.findOrCreate(lifecycle, new Contents(keys, asked, metadata));
    KindLayout stored = manifest.live().layout();
    checkEqual("kind", stored.kind(), asked.kind());
    RedisFilter<K> filter = handle(manifest, keys);
    // Shapes are not compared, since another release may have planned the stored one.
    checkEqual("capacity", stored.capacity(), asked.capacity());
    checkEqual("rate", stored.rate(), asked.rate());
    checkEqual("window", windowOf(stored), windowOf(asked));

    warnOfUnusedNotes(manifest.live().spec().metadata(), metadata);
    return filter;
  }

  private static String windowOf(KindLayout layout) {
    return layout.duration().map(Duration::toString).orElse("by count");
  }

  private void warnOfUnusedNotes(Metadata stored, Metadata given) {
    if (!stored.asMap().entrySet().containsAll(given.asMap().entrySet())) {
      System.getLogger(RedisFilters.class.getName())
          .log(
              Level.WARNING,
              "the filter ''{0}'' exists and keeps its own metadata; the metadata given is not stored",
              name());
    }
  }

  <K> RedisFilter<K> install(Purpose purpose, Keys<K> keys, KindLayout layout, Metadata metadata) {
    return handle(install(purpose, new Contents(keys, layout, metadata), empty -> {}), keys);
  }

  <K> RedisBloomFilter<K> upload(Purpose purpose, BloomView<K> view) {
    BloomView<K> source = view.pinned();
    Metadata metadata = source.metadata();
    Contents contents = new Contents(source.keys(), KindLayout.bloom(source.plan()), metadata);
    Manifest manifest =
        install(
            purpose,
            contents,
            into -> Uploads.merge(into.next, into.shards(into.next.first()), source));
    return bloom(manifest, source.keys());
  }

  <K> RedisFilter<K> upload(Purpose purpose, NativeFilter<K> source) {
    if (source instanceof BloomView<K> view) {
      return upload(purpose, view);
    }
    return handle(PayloadFile.spool(source, file -> upload(purpose, file)), source.keys());
  }

  Manifest upload(Purpose purpose, Path path) throws IOException {
    try (PayloadFile file = PayloadFile.open(path)) {
      return install(purpose, Contents.of(file.header), into -> Uploads.fill(into, file));
    } catch (UncheckedIOException failure) {
      throw Objects.requireNonNull(failure.getCause());
    }
  }

  private Manifest install(Purpose purpose, Contents contents, Consumer<GenerationSwap> filler) {
    try (GenerationSwap swap = GenerationSwap.begin(lifecycle, purpose, contents)) {
      filler.accept(swap);
      return swap.promote();
    }
  }

  /** Returns the stored keys, for callers who hold them already encoded. */
  static Keys<byte[]> encodedKeys(Manifest manifest) {
    return Keys.encoded(manifest.live().spec().keys().id());
  }

  <K> RedisBloomFilter<K> bloom(Manifest manifest, Keys<K> keys) {
    if (handle(manifest, keys) instanceof RedisBloomFilter<K> filter) {
      return filter;
    }
    throw new IllegalArgumentException(
        "filter '%s' is a %s filter, not a bloom filter; use openAny"
            .formatted(name(), manifest.live().layout().kind()));
  }

  <K> RedisFilter<K> handle(Manifest manifest, Keys<K> keys) {
    Keys<?> stored = manifest.live().spec().keys();
    checkEqual("keys", stored.id(), keys.id());
    if (keys.seed() != 0 && keys.seed() != stored.seed()) {
      // Neither seed is shown, since they may be secrets.
      throw new IllegalArgumentException(
          "filter '" + name() + "' was created with another seed than the keys given have");
    }
    Keys<K> seeded = keys.withSeed(stored.seed());
    ManifestTracker tracker = new ManifestTracker(lifecycle, manifest, false);
    return switch (manifest.live().layout().kind()) {
      case SCALABLE -> new RedisScalableFilter<>(seeded, tracker);
      case WINDOW -> new RedisWindowFilter<>(seeded, tracker);
      case COUNTING -> new RedisCountingFilter<>(seeded, tracker);
      default -> new RedisBloomFilter<>(seeded, tracker);
    };
  }

  private void checkEqual(String setting, Object stored, Object asked) {
    if (!stored.equals(asked)) {
      throw new IllegalArgumentException(
          "filter '%s' has %s %s, but was opened with %s"
              .formatted(name(), setting, stored, asked));
    }
  }

  private String name() {
    return lifecycle.names().filter();
  }
}
