package dev.bloomery.redis;

import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.redis.Changeover.Purpose;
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

  <K> RedisFilter<K> openOrCreate(Keys<K> keys, Scheme asked, Metadata metadata) {
    Manifest manifest =
        Changeover.findOrCreate(lifecycle, new Contents(keys, asked, metadata), false);
    Scheme stored = manifest.live().scheme();
    checkEqual("kind", stored.kind(), asked.kind());
    RedisFilter<K> filter = handle(manifest, keys);
    // The shape is left out, so that a release whose planner is better still opens the filter.
    checkEqual("capacity", stored.capacity(), asked.capacity());
    checkEqual("rate", stored.rate(), asked.rate());
    checkEqual("window", windowOf(stored), windowOf(asked));
    if (stored instanceof Scheme.Fixed ours && asked instanceof Scheme.Fixed theirs) {
      checkEqual("layout", ours.plan().layout(), theirs.plan().layout());
    }
    warnOfUnusedNotes(manifest.live().spec().metadata(), metadata);
    return filter;
  }

  private static String windowOf(Scheme scheme) {
    return scheme.duration().map(Duration::toString).orElse("by count");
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

  <K> RedisFilter<K> install(Purpose purpose, Keys<K> keys, Scheme scheme, Metadata metadata) {
    return handle(install(purpose, new Contents(keys, scheme, metadata), empty -> {}), keys);
  }

  <K> RedisBloomFilter<K> upload(Purpose purpose, BloomView<K> view) {
    BloomView<K> source = view.pinned();
    Metadata metadata = source.metadata();
    Contents contents = new Contents(source.keys(), Scheme.bloom(source.plan()), metadata);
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

  private Manifest install(Purpose purpose, Contents contents, Consumer<Changeover> filler) {
    try (Changeover changeover = Changeover.begin(lifecycle, purpose, contents)) {
      filler.accept(changeover);
      return changeover.promote();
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
        "filter '"
            + name()
            + "' is a "
            + manifest.live().scheme().kind()
            + " filter, not a bloom filter; use openAny");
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
    Follower follower = new Follower(lifecycle, manifest, false);
    return switch (manifest.live().scheme().kind()) {
      case SCALABLE -> new RedisScalableFilter<>(seeded, follower);
      case WINDOW -> new RedisWindowFilter<>(seeded, follower);
      case COUNTING -> new RedisCountingFilter<>(seeded, follower);
      default -> new RedisBloomFilter<>(seeded, follower);
    };
  }

  private void checkEqual(String setting, Object stored, Object asked) {
    if (!stored.equals(asked)) {
      throw new IllegalArgumentException(
          "filter '"
              + name()
              + "' has "
              + setting
              + " "
              + stored
              + ", but was opened with "
              + asked);
    }
  }

  private String name() {
    return lifecycle.names().filter();
  }
}
