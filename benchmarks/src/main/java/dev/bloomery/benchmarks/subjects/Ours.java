package dev.bloomery.benchmarks.subjects;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.benchmarks.subjects.Subject.Singles;
import dev.bloomery.bitmap.Bitmap;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.LongBloomFilter;
import dev.bloomery.bloom.MappedBloomFilter;
import dev.bloomery.compat.ForeignBloomFilter;
import dev.bloomery.fuse.FuseFilter;
import dev.bloomery.internal.bloom.NativeKernel;
import dev.bloomery.ribbon.RibbonFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** Bloomery's filters as subjects. Hashing a key is always part of the work that is timed. */
public final class Ours {
  private Ours() {}

  /** Drives a filter through its batches of longs. */
  public static Subject batches(LongBloomFilter filter) {
    return new LongSingles(filter) {
      @Override
      public void addAll(long[] keys, int from, int to) {
        filter.addAll(keys, from, to);
      }

      @Override
      public void containsEach(long[] keys, int from, int to, boolean[] answers) {
        filter.mightContainEach(keys, from, to, answers);
      }
    };
  }

  /** Drives any kind through its batches of hashes. */
  public static Subject hashBatches(HashedFilter<Long> filter) {
    return new HashBatches(filter);
  }

  /** Drives an empty bitmap, whose size is only known once it is filled. */
  public static Subject bitmap() {
    Bitmap bitmap = new Bitmap();
    return new Subject() {
      @Override
      public void add(long key) {
        bitmap.set(key);
      }

      @Override
      public boolean contains(long key) {
        return bitmap.get(key);
      }

      @Override
      public long bits() {
        return bitmap.stats().bits();
      }
    };
  }

  static Subject singles(LongBloomFilter filter) {
    return new LongSingles(filter);
  }

  static Subject foreign(ForeignBloomFilter<Long> filter) {
    return new Singles(filter::addLong, filter::mightContainLong, filter.stats().bits());
  }

  static Subject hashSingles(HashedFilter<Long> filter) {
    Keys<Long> keys = filter.keys();
    return new Singles(
        filter instanceof AddableHashedFilter<Long> addable
            ? key -> addable.addHash(keys.hashLong(key))
            : Deferred::refuse,
        key -> filter.mightContainHash(keys.hashLong(key)),
        filter.stats().bits());
  }

  /** Must come before the JVM's first filter, which is when the kernel is chosen. */
  static LongBloomFilter scalar(long capacity, double rate) {
    System.setProperty("bloomery.vector", "false");
    return BloomFilter.ofLongs(capacity, rate);
  }

  /** Must come before the JVM's first filter too. Benchmarks start with the module turned off. */
  public static LongBloomFilter inC(long capacity, double rate) {
    System.setProperty("bloomery.native", "true");
    if (NativeKernel.find() == null) {
      throw new IllegalStateException("bloomery-native did not load; is there a C compiler?");
    }
    return BloomFilter.ofLongs(capacity, rate);
  }

  public static Subject mappedBatches(long capacity, double rate) {
    try {
      Path folder = Files.createTempDirectory("bloomery");
      Path path = folder.resolve("filter");
      folder.toFile().deleteOnExit();
      path.toFile().deleteOnExit();
      folder.resolve("filter.lock").toFile().deleteOnExit();
      return hashBatches(MappedBloomFilter.create(path, Keys.LONG, capacity, rate));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Subject fuse(long capacity, double rate, Function<HashedFilter<Long>, Subject> driver) {
    return built(
        capacity, hashes -> driver.apply(FuseFilter.buildFromHashes(Keys.LONG, hashes, rate)));
  }

  static Subject ribbon(long capacity, double rate) {
    return built(
        capacity, hashes -> hashBatches(RibbonFilter.buildFromHashes(Keys.LONG, hashes, rate)));
  }

  private static Subject built(long capacity, Function<long[], Subject> fromHashes) {
    return new Deferred(
        capacity,
        keys -> {
          Keys.LONG.hashLongs(keys, keys.length);
          return fromHashes.apply(keys);
        });
  }

  private static class LongSingles implements Subject {
    private final LongBloomFilter filter;

    LongSingles(LongBloomFilter filter) {
      this.filter = filter;
    }

    @Override
    public void add(long key) {
      filter.add(key);
    }

    @Override
    public boolean contains(long key) {
      return filter.mightContain(key);
    }

    @Override
    public long bits() {
      return filter.plan().bits();
    }
  }

  private static final class HashBatches implements Subject {
    private final HashedFilter<Long> filter;
    private final long[] hashes = new long[2048];
    private final boolean[] outcomes = new boolean[hashes.length];

    HashBatches(HashedFilter<Long> filter) {
      this.filter = filter;
    }

    @Override
    public void add(long key) {
      addAll(new long[] {key}, 0, 1);
    }

    @Override
    public boolean contains(long key) {
      return filter.mightContain(key);
    }

    @Override
    public void addAll(long[] keys, int from, int to) {
      for (int at = from; at < to; at += hashes.length) {
        ((AddableHashedFilter<Long>) filter).addEachHash(hashes, 0, hash(keys, at, to), outcomes);
      }
    }

    @Override
    public void containsEach(long[] keys, int from, int to, boolean[] answers) {
      for (int at = from; at < to; at += hashes.length) {
        int count = hash(keys, at, to);
        filter.mightContainEachHash(hashes, 0, count, outcomes);
        System.arraycopy(outcomes, 0, answers, at, count);
      }
    }

    private int hash(long[] keys, int from, int to) {
      int count = Math.min(hashes.length, to - from);
      System.arraycopy(keys, from, hashes, 0, count);
      filter.keys().hashLongs(hashes, count);
      return count;
    }

    @Override
    public long bits() {
      return filter.stats().bits();
    }
  }
}
