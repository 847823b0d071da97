package dev.bloomery.guard;

import dev.bloomery.Ability;
import dev.bloomery.AddableFilter;
import dev.bloomery.DeduplicatingFilter;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import java.security.SecureRandom;
import java.util.Optional;

/** Generations in this process that are made from a plan. */
final class HeapGenerations<K> extends LocalGenerations<K> implements PlannedGenerations<K> {
  private final Keys<K> keys;
  private final FilterPlan plan;

  HeapGenerations(Keys<K> keys, FilterPlan plan) {
    super(null, () -> empty(keys, plan, plan.capacity()));
    if (!canGuard(plan.variant())) {
      throw new IllegalArgumentException(
          "a guard needs a kind that takes the same key any number of times and never forgets it:"
              + " one of "
              + FilterVariant.all().stream().filter(HeapGenerations::canGuard).toList()
              + ", got "
              + plan.variant());
    }
    this.keys = keys;
    this.plan = plan;
  }

  private static boolean canGuard(FilterVariant variant) {
    return variant.can(Ability.DEDUPE) && !variant.can(Ability.FORGET);
  }

  private static <K> AddableFilter<K> empty(Keys<K> keys, FilterPlan plan, long capacity) {
    FilterPlan sized =
        capacity == plan.capacity() ? plan : FilterPlan.of(plan.variant(), capacity, plan.rate());
    AddableFilter<K> filter = Filters.create(seeded(keys, plan), sized);
    if (filter instanceof DeduplicatingFilter<K> removing) {
      removing.disableRemoval();
    }
    return filter;
  }

  /** Strangers choose a guard's keys. A bitmap is exact, and has no use for a seed. */
  private static <K> Keys<K> seeded(Keys<K> keys, FilterPlan plan) {
    return keys.seed() != 0 || plan.kind() == FilterKind.BITMAP
        ? keys
        : keys.withSeed(new SecureRandom().nextLong());
  }

  @Override
  public FilterPlan plan() {
    return plan;
  }

  @Override
  public Rebuild<K> beginRebuild(long capacity) {
    return beginRebuild(() -> empty(keys, plan, capacity));
  }

  @Override
  public GuardStatus status() {
    State<K> now = state();
    return new GuardStatus(now.current() != null, now.next() != null, true, now.rebuiltAt());
  }

  @Override
  public Optional<FilterStats> fill() {
    return Optional.ofNullable(state().current())
        .map(filter -> filter instanceof BloomView<?> view ? view.sampleStats() : filter.stats());
  }
}
