package dev.bloomery.cli.store;

import static dev.bloomery.cli.store.Ability.ADD;
import static dev.bloomery.cli.store.Ability.COUNT;
import static dev.bloomery.cli.store.Ability.DEDUPE;
import static dev.bloomery.cli.store.Ability.GROW;
import static dev.bloomery.cli.store.Ability.MERGE;
import static dev.bloomery.cli.store.Ability.PACK;
import static dev.bloomery.cli.store.Ability.REMOVE;

import dev.bloomery.Filter;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.bitmap.Bitmap;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.ReadOnlyBloomFilter;
import dev.bloomery.bloom.ScalableBloomFilter;
import dev.bloomery.bloom.WindowFilter;
import dev.bloomery.cli.units.Parse;
import dev.bloomery.cli.units.Show;
import dev.bloomery.counting.CountingBloomFilter;
import dev.bloomery.counting.DLeftFilter;
import dev.bloomery.counting.DynamicCountFilter;
import dev.bloomery.counting.MinimalIncreaseFilter;
import dev.bloomery.counting.SpectralBloomFilter;
import dev.bloomery.cuckoo.CuckooFilter;
import dev.bloomery.fuse.FuseFilter;
import dev.bloomery.redis.RedisBloomFilter;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values of {@code --kind}: all that the command knows about each of our filters. */
public enum Kind implements Design {
  BLOOM("the fastest", ADD, MERGE, DEDUPE, PACK),
  CLASSIC("the textbook's layout: smaller, slower", ADD, MERGE, DEDUPE, PACK),
  SCALABLE("for an unknown number of keys", ADD, GROW, DEDUPE),
  WINDOW("forgets old keys", ADD, DEDUPE),
  COUNTING("4-bit counters", ADD, REMOVE, MERGE),
  SPECTRAL("counts of any size", ADD, REMOVE, COUNT, MERGE),
  MINIMAL_INCREASE("spectral, with closer counts", ADD, COUNT, MERGE),
  DYNAMIC_COUNT("counts of similar size", ADD, REMOVE, COUNT, MERGE),
  D_LEFT("counted fingerprints", ADD, REMOVE),
  CUCKOO("the smallest that removes", ADD, REMOVE),
  FUSE("built once: the smallest"),
  BITMAP("exact, for the numbers below the capacity", ADD, REMOVE, MERGE, GROW, DEDUPE);

  private static final double LOWEST_RATE = 1e-19;
  private static final double HIGHEST_RATE = 0.99;

  private final String note;

  @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
  private final Set<Ability> abilities;

  Kind(String note, Ability... abilities) {
    this.note = note;
    this.abilities = Set.of(abilities);
  }

  /** Returns the kind of a stored filter, which is {@link #BLOOM} for either layout. */
  static Kind of(Filter<?> filter, FilterKind stored) {
    return filter instanceof MinimalIncreaseFilter ? MINIMAL_INCREASE : valueOf(stored.name());
  }

  /** Returns the kind that gives a plan. The default one has the textbook's layout when tiny. */
  public static Kind of(BloomPlan plan) {
    try {
      boolean isDefault =
          plan.layout() == BloomPlan.Layout.BLOCKED
              || plan.equals(BloomPlan.of(plan.capacity(), plan.rate()));
      return isDefault ? BLOOM : CLASSIC;
    } catch (IllegalArgumentException notPlannable) {
      return CLASSIC;
    }
  }

  /** Returns the shape of a plain Bloom filter, wherever it lives, or null for any other. */
  public static @Nullable BloomPlan planOf(Filter<?> filter) {
    if (filter instanceof BloomFilter<?> bloom) {
      return bloom.plan();
    } else if (filter instanceof ReadOnlyBloomFilter<?> mapped) {
      return mapped.plan();
    }
    return filter instanceof RedisBloomFilter<?> shared ? shared.plan() : null;
  }

  /** Returns a few words on what it is for. */
  public String note() {
    return note;
  }

  @Override
  public boolean can(Ability ability) {
    return abilities.contains(ability);
  }

  /** Returns the shape of a filter of a kind that can {@link Ability#PACK}. */
  public BloomPlan plan(Size size) {
    PACK.require(this);
    if (size.plan() != null) {
      return size.plan();
    }
    return this == CLASSIC
        ? BloomPlan.classic(size.capacity(), size.rate())
        : BloomPlan.of(size.capacity(), size.rate());
  }

  /** Returns the bits that a new filter takes. */
  public long bits(Size size) {
    long capacity = size.capacity();
    double rate = size.rate();
    Duration window = size.window();
    return switch (this) {
      case BLOOM, CLASSIC -> plan(size).bits();
      case SCALABLE -> ScalableBloomFilter.bitsFor(capacity, rate);
      case WINDOW ->
          window == null
              ? WindowFilter.bitsFor(capacity, rate)
              : WindowFilter.bitsFor(capacity, rate, window);
      case COUNTING -> CountingBloomFilter.bitsFor(capacity, rate);
      case SPECTRAL -> SpectralBloomFilter.bitsFor(capacity, rate);
      case MINIMAL_INCREASE -> MinimalIncreaseFilter.bitsFor(capacity, rate);
      case DYNAMIC_COUNT -> DynamicCountFilter.bitsFor(capacity, rate);
      case D_LEFT -> DLeftFilter.bitsFor(capacity, rate);
      case CUCKOO -> CuckooFilter.bitsFor(capacity, rate);
      case FUSE -> FuseFilter.bitsFor(capacity, rate);
      case BITMAP -> Bitmap.bitsFor(capacity);
    };
  }

  @Override
  public Filter<byte[]> make(Recipe recipe, Spool spool) throws IOException {
    Keys<byte[]> keys = recipe.keys();
    long capacity = recipe.size().capacity();
    double rate = recipe.size().rate();
    Duration window = recipe.size().window();
    return switch (this) {
      case BLOOM, CLASSIC -> BloomFilter.create(keys, plan(recipe.size()));
      case SCALABLE -> ScalableBloomFilter.create(keys, capacity, rate);
      case WINDOW ->
          window == null
              ? WindowFilter.create(keys, capacity, rate)
              : WindowFilter.create(keys, capacity, rate, window);
      case COUNTING -> CountingBloomFilter.create(keys, capacity, rate);
      case SPECTRAL -> SpectralBloomFilter.create(keys, capacity, rate);
      case MINIMAL_INCREASE -> MinimalIncreaseFilter.create(keys, capacity, rate);
      case DYNAMIC_COUNT -> DynamicCountFilter.create(keys, capacity, rate);
      case D_LEFT -> DLeftFilter.create(keys, capacity, rate);
      case CUCKOO -> CuckooFilter.create(keys, capacity, rate);
      case FUSE -> FuseFilter.buildFromHashes(keys, spool.hashes(), rate);
      case BITMAP -> new Bitmap().withKeys(keys.withSeed(0));
    };
  }

  /** Returns the size with the lowest rate, to three digits, whose filter fits in so many bytes. */
  public Size within(Size size, long bytes) {
    if (!fits(size.withRate(HIGHEST_RATE), bytes)) {
      throw new IllegalArgumentException(
          "a %s filter of %s does not fit in %s"
              .formatted(this, Show.count(size.capacity(), "key"), Show.size(bytes)));
    }
    double tooLow = LOWEST_RATE;
    double enough = HIGHEST_RATE;
    while (true) {
      // Only rates as they are printed are tried, so that -p with the answer gives this filter.
      double middle = Parse.rate(Show.rate(Math.sqrt(tooLow * enough)));
      if (middle <= tooLow || middle >= enough) {
        return size.withRate(enough);
      } else if (fits(size.withRate(middle), bytes)) {
        enough = middle;
      } else {
        tooLow = middle;
      }
    }
  }

  private boolean fits(Size size, long bytes) {
    try {
      return (bits(size) + 7) / Byte.SIZE <= bytes;
    } catch (IllegalArgumentException outOfReach) {
      return false;
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
