package dev.bloomery.guard;

import dev.bloomery.FilterStats;
import dev.bloomery.filters.FilterPlan;
import java.util.Optional;

/**
 * Generations that are made from a plan, and so can differ in size and tell how they stand.
 *
 * @param <K> the type of the keys
 */
public interface PlannedGenerations<K> extends Generations<K> {
  /** Returns the plan that was declared. Its capacity is the least that a guard gives by itself. */
  FilterPlan plan();

  /** Like {@link #beginRebuild()}, for a generation with the plan's kind and rate. */
  Rebuild<K> beginRebuild(long capacity);

  @Override
  default Rebuild<K> beginRebuild() {
    return beginRebuild(plan().capacity());
  }

  /** Returns how the filter stands, for all hosts. */
  GuardStatus status();

  /** Returns how full the current generation is, if there is one. */
  Optional<FilterStats> fill();
}
