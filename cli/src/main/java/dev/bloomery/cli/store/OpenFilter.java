package dev.bloomery.cli.store;

import dev.bloomery.Ability;
import dev.bloomery.AddableFilter;
import dev.bloomery.Filter;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MergeableFilter;
import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.cli.units.Show;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import dev.bloomery.internal.home.FilterHome;
import dev.bloomery.redis.RedisFilter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A filter that a command has opened or made.
 *
 * @param unchecked whether its file has a stale checksum, so that damage would go unseen
 */
public record OpenFilter(Filter<byte[]> filter, FilterType type, boolean unchecked) {
  /** Takes one of our filters that is new. */
  public OpenFilter(NativeFilter<byte[]> filter, FilterPlan plan) {
    this(filter, new FilterType.Native(plan.variant()), false);
  }

  /** Takes one of our filters that was stored. */
  static OpenFilter of(NativeFilter<byte[]> filter, boolean unchecked) {
    // A Bloom filter's variants can do the same, and telling them apart takes a planner's time.
    FilterVariant variant =
        filter instanceof RedisFilter<?> shared
            ? FilterVariant.of(shared.kind())
            : filter instanceof BloomView
                ? FilterVariant.of(FilterKind.BLOOM)
                : Filters.planOf(filter).variant();
    return new OpenFilter(filter, new FilterType.Native(variant), unchecked);
  }

  /** Makes an empty filter on the heap. */
  public static OpenFilter create(Keys<byte[]> keys, FilterPlan plan) throws IOException {
    try {
      return new OpenFilter(FilterHome.createOnHeap(keys, plan), plan);
    } catch (OutOfMemoryError tooLarge) {
      throw beyondHeap(plan);
    }
  }

  static IOException beyondHeap(FilterPlan plan) {
    return new IOException(
        beyondHeap("a " + plan.variant() + " filter", plan.bytes()) + ", or raise -p");
  }

  static String beyondHeap(Object what, long bytes) {
    return "%s takes %s, too much for a heap of %s; allow more with BLOOMERY_OPTS=-Xmx..."
        .formatted(what, Show.size(bytes), Show.size(Runtime.getRuntime().maxMemory()));
  }

  /** Returns how its keys are hashed, or null for a foreign file, which does not say. */
  public @Nullable Keys<byte[]> keys() {
    return filter instanceof NativeFilter<byte[]> ours ? ours.keys() : null;
  }

  /** Returns the filter, which must not be a foreign one. */
  public NativeFilter<byte[]> ours() {
    return (NativeFilter<byte[]>) filter;
  }

  /** Returns the plan that one of our filters was made to. */
  public FilterPlan plan() {
    return filter instanceof RedisFilter<byte[]> shared
        ? shared.filterPlan()
        : Filters.planOf(ours());
  }

  /**
   * Returns whether it keeps its rate past its capacity, as a timed window does except in Redis.
   */
  public boolean grows() {
    return type.can(Ability.GROW)
        || (type.can(Ability.FORGET)
            && !(filter instanceof RedisFilter)
            && plan().can(Ability.GROW));
  }

  /** Returns the filter on the heap, where it can be merged: itself, or else a copy. */
  public OpenFilter onHeap() {
    return filter instanceof MergeableFilter
        ? this
        : new OpenFilter(Filters.copy(ours()), type, false);
  }

  /** Returns the filter as one that takes keys, or refuses it. */
  public AddableFilter<byte[]> addable() {
    type.require(Ability.ADD);
    return (AddableFilter<byte[]>) filter;
  }

  /** Returns the filter as a plain Bloom filter, or refuses it. */
  public BloomView<byte[]> bloom() {
    type.require(Ability.PACK);
    return (BloomView<byte[]>) filter;
  }

  /** Returns the filter as one that can be written out, which all are. */
  public StorableFilter storable() {
    return (StorableFilter) filter;
  }
}
