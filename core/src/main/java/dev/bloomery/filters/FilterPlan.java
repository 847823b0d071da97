package dev.bloomery.filters;

import dev.bloomery.Ability;
import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.internal.kind.Sizing;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.registry.Registry;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A filter of any kind, sized and checked before anything is allocated. It is an immutable value.
 *
 * <pre>{@code
 * FilterPlan plan = FilterPlan.of(FilterKind.CUCKOO, 1_000_000, 0.001);
 * long bytes = plan.bytes();
 * MutableFilter<String> filter = Filters.create(Keys.STRING, plan);
 * }</pre>
 */
public final class FilterPlan {
  final Sizing sizing;
  private final FilterVariant variant;

  FilterPlan(FilterVariant variant, Sizing sizing) {
    this.variant = variant;
    this.sizing = sizing;
  }

  /**
   * Plans a filter whose false-positive rate is at most {@code rate} up to its capacity. A kind
   * that grows starts with that capacity, and a window holds so many adds.
   *
   * @throws IllegalArgumentException naming what the kind cannot reach
   */
  public static FilterPlan of(FilterKind kind, long capacity, double rate) {
    return of(FilterVariant.of(kind), capacity, rate);
  }

  /** Like {@link #of(FilterKind, long, double)}, for any variant of a kind. */
  public static FilterPlan of(FilterVariant variant, long capacity, double rate) {
    return checked(variant, new Sizing(capacity, rate));
  }

  /** Plans a Bloom filter of exactly this shape. */
  public static FilterPlan of(BloomPlan plan) {
    Sizing sizing = new Sizing(plan.capacity(), plan.rate(), null, Shape.of(plan.shape(), 0));
    return new FilterPlan(FilterVariant.named(isDefault(plan) ? "bloom" : "classic"), sizing);
  }

  /** Plans a counting filter with a counter for each bit of this shape. */
  public static FilterPlan counting(BloomPlan plan) {
    return new FilterPlan(FilterVariant.of(FilterKind.COUNTING), of(plan).sizing);
  }

  /**
   * Returns the plan that a stored filter was made to. It may have grown since. A filter made to
   * this plan, with the same keys, merges with the stored one, whichever release stored that.
   *
   * @throws IllegalArgumentException if the filter is packed
   */
  public static FilterPlan of(FilterHeader header) {
    if (header.kind() == FilterKind.BLOOM) {
      long[] shape = Header.shapeOf(header, Shape.LENGTH);
      return of(BloomPlan.fromShape(shape, 0, header.capacity(), header.rate()));
    }
    try {
      Codec codec = Registry.codecOf(header);
      return new FilterPlan(FilterVariant.named(codec.name()), codec.sizingOf(header));
    } catch (FilterFormatException packed) {
      throw new IllegalArgumentException(packed.getMessage(), packed);
    }
  }

  /** The default variant has the textbook's layout too when it is tiny. */
  private static boolean isDefault(BloomPlan plan) {
    try {
      return plan.layout() != BloomPlan.Layout.CLASSIC
          || plan.equals(BloomPlan.of(plan.capacity(), plan.rate()));
    } catch (IllegalArgumentException notPlannable) {
      return false;
    }
  }

  private static FilterPlan checked(FilterVariant variant, Sizing asked) {
    FilterPlan plan = new FilterPlan(variant, variant.codec.complete(asked));
    long unused = plan.bits();
    return plan;
  }

  /**
   * Returns this plan for a window of time, which starts with room for the capacity of distinct
   * keys in that time. On the heap it grows for more.
   *
   * @throws IllegalArgumentException unless the kind can {@link Ability#FORGET}
   */
  public FilterPlan withWindow(Duration window) {
    if (!can(Ability.FORGET)) {
      throw new IllegalArgumentException(
          "a " + variant + " filter has no window; use the window kind");
    }
    return checked(variant, new Sizing(capacity(), rate(), window, null));
  }

  /** Returns the kind that the filter's file will name. */
  public FilterKind kind() {
    return variant.kind();
  }

  /** Returns the variant of that kind. */
  public FilterVariant variant() {
    return variant;
  }

  /** Returns whether the filter has an ability. */
  public boolean can(Ability ability) {
    return abilities().contains(ability);
  }

  /** Returns all that the filter can do. */
  public Set<Ability> abilities() {
    if (sizing.window() == null) {
      return variant.codec.abilities();
    }
    Set<Ability> timed = EnumSet.of(Ability.GROW);
    timed.addAll(variant.codec.abilities());
    return Collections.unmodifiableSet(timed);
  }

  /** Returns the number of distinct keys it is sized for. */
  public long capacity() {
    return sizing.capacity();
  }

  /** Returns the false-positive rate that it promises up to that capacity: 0 if it is exact. */
  public double rate() {
    return sizing.rate();
  }

  /** Returns how long keys are remembered, if they are forgotten by the clock. */
  public Optional<Duration> window() {
    return Optional.ofNullable(sizing.window());
  }

  /** Returns the shape of a plain Bloom filter, and nothing for any other kind. */
  public Optional<BloomPlan> bloomPlan() {
    return kind() == FilterKind.BLOOM ? cells() : Optional.empty();
  }

  /** Returns where a plain Bloom filter has its bits, or a counting one its counters. */
  public Optional<BloomPlan> cells() {
    return Optional.ofNullable(sizing.shape())
        .map(shape -> BloomPlan.fromShape(shape.numbers(), 0, capacity(), rate()));
  }

  /** Returns the bits that a new filter takes. Kinds that grow or count take more later. */
  public long bits() {
    return variant.codec.bits(sizing);
  }

  /** Returns {@link #bits()} in whole bytes. */
  public long bytes() {
    return (bits() + Byte.SIZE - 1) / Byte.SIZE;
  }

  /**
   * Returns the false-positive rate to expect once so many distinct keys have been offered. A kind
   * that refuses keys levels off where it is full.
   */
  public double rateAt(long keys) {
    return Math.min(
        1, variant.codec.rateAt(sizing, Limits.checkRange("keys", keys, 0, Long.MAX_VALUE)));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FilterPlan plan
        && variant.equals(plan.variant)
        && sizing.equals(plan.sizing);
  }

  @Override
  public int hashCode() {
    return Objects.hash(variant.name(), sizing);
  }

  @Override
  public String toString() {
    String window = window().map(duration -> ", window=" + duration).orElse("");
    return "FilterPlan[" + variant + ", capacity=" + capacity() + ", rate=" + rate() + window + "]";
  }
}
