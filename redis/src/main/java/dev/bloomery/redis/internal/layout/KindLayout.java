package dev.bloomery.redis.internal.layout;

import dev.bloomery.FilterFullException;
import dev.bloomery.FilterKind;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.scalable.Growth;
import dev.bloomery.internal.scalable.Stages;
import dev.bloomery.internal.window.WindowPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A kind of filter with its size, and how that maps to stages and cells. A stored shape is taken as
 * it is, whatever the planner would now give for its capacity and rate.
 *
 * @param plans the Bloom plan of each stage
 * @param growth the stages to come, in a scalable filter
 * @param window the slices, in a window
 */
public record KindLayout(
    FilterKind kind,
    long capacity,
    double rate,
    List<BloomPlan> plans,
    @Nullable Growth growth,
    @Nullable WindowPlan window) {
  public static final Set<FilterKind> KINDS =
      Collections.unmodifiableSet(
          EnumSet.of(
              FilterKind.BLOOM, FilterKind.SCALABLE, FilterKind.WINDOW, FilterKind.COUNTING));

  /** The bytes of 256 bits, which is what one cell of a shard stands for in every kind. */
  public static final int BLOCK_BYTES = 32;

  /** The width of a counting filter's counters. */
  public static final int COUNTER_BITS = 4;

  /** Keeps a window's cell small. Every window that Bloomery plans has fewer. */
  private static final int MOST_SLICES = 6;

  /** Lays out a new filter, or refuses a kind that Redis does not hold. */
  public static KindLayout of(FilterPlan plan) {
    long capacity = plan.capacity();
    double rate = plan.rate();
    return switch (checkKind(plan.kind())) {
      case SCALABLE ->
          scalable(new Growth(Growth.Schedule.STEEP, capacity, rate), List.of()).grown();
      case WINDOW ->
          window(
              plan.window()
                  .map(length -> WindowPlan.timed(capacity, rate, length))
                  .orElseGet(() -> WindowPlan.counted(capacity, rate)),
              capacity,
              rate);
      default -> fixed(plan.kind(), plan.cells().orElseThrow());
    };
  }

  /** Reads a stored filter's header, or refuses a kind that Redis does not hold. */
  public static KindLayout of(Header header) {
    FilterKind kind = checkKind(header.summary().kind());
    long capacity = header.summary().capacity();
    double rate = header.summary().rate();
    if (kind == FilterKind.WINDOW) {
      long[] shape = header.shape(WindowPlan.SHAPE_LENGTH);
      return window(WindowPlan.fromShape(shape, capacity, rate), capacity, rate);
    } else if (kind != FilterKind.SCALABLE) {
      return fixed(kind, planOf(Shape.of(header.shape(Shape.LENGTH), 0), capacity, rate));
    }
    // The stages' shapes are followed by the schedule, unless that is the heap's own.
    int count = Math.max(1, header.shape().length / Shape.LENGTH);
    boolean scheduled = header.shape().length == count * Shape.LENGTH + 1;
    long[] shape = header.shape(count * Shape.LENGTH + (scheduled ? 1 : 0));
    Growth.Schedule schedule = Growth.Schedule.of(scheduled ? shape[shape.length - 1] : 0);
    Growth growth = new Growth(schedule, capacity, rate);
    List<BloomPlan> plans = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      plans.add(planOf(Shape.of(shape, i * Shape.LENGTH), growth.capacity(i), growth.rate(i)));
    }
    return scalable(growth, plans);
  }

  private static FilterKind checkKind(FilterKind kind) {
    if (!KINDS.contains(kind)) {
      throw new IllegalArgumentException(
          "Redis holds filters of the kinds " + KINDS + ", but not " + kind);
    }
    return kind;
  }

  public static KindLayout bloom(BloomPlan plan) {
    return fixed(FilterKind.BLOOM, plan);
  }

  private static KindLayout fixed(FilterKind kind, BloomPlan plan) {
    return new KindLayout(kind, plan.capacity(), plan.rate(), List.of(plan), null, null);
  }

  private static KindLayout scalable(Growth growth, List<BloomPlan> plans) {
    return new KindLayout(
        FilterKind.SCALABLE, growth.firstCapacity(), growth.rate(), plans, growth, null);
  }

  private static KindLayout window(WindowPlan window, long capacity, double rate) {
    Limits.checkRange("the slices of a window in Redis", window.slices(), 1, MOST_SLICES);
    long sliceKeys = window.generationCapacity(capacity);
    BloomPlan slice = planOf(window.generation(), sliceKeys, rate / (window.slices() + 1));
    return new KindLayout(FilterKind.WINDOW, capacity, rate, List.of(slice), null, window);
  }

  private static BloomPlan planOf(Shape shape, long capacity, double rate) {
    return BloomPlan.fromShape(shape.numbers(), 0, capacity, rate);
  }

  /** Returns a scalable filter's layout with one more stage, or refuses if there can be none. */
  KindLayout grown() {
    int stage = plans.size();
    if (Objects.requireNonNull(growth).capacity(stage) == 0) {
      throw new FilterFullException(
          "with 64-bit hashes, a rate of " + rate + " allows no more keys");
    }
    List<BloomPlan> longer = new ArrayList<>(plans);
    longer.add(planOf(growth.shape(stage), growth.capacity(stage), growth.rate(stage)));
    return scalable(growth, longer);
  }

  /** Returns the shape as a file's header has it, if the filter has only so many of its stages. */
  public long[] shape(int stages) {
    List<Shape> shapes = plans.stream().limit(stages).map(Stage::shapeOf).toList();
    if (growth != null) {
      return Stages.shapeOf(growth.schedule(), shapes);
    }
    return window != null ? window.shape() : shapes.get(0).numbers();
  }

  /** Returns the bytes that a shard spends on each block of a plan. */
  int cellBytes() {
    if (window != null) {
      return Double.BYTES + (window.slices() + 1) * BLOCK_BYTES;
    }
    return kind == FilterKind.COUNTING ? COUNTER_BITS * BLOCK_BYTES : BLOCK_BYTES;
  }

  /** Returns how long keys are remembered, if they are forgotten by the clock. */
  public Optional<Duration> duration() {
    return window != null && window.timed()
        ? Optional.of(Duration.ofMillis(window.ticks()))
        : Optional.empty();
  }

  public FilterPlan filterPlan() {
    if (kind == FilterKind.BLOOM) {
      return FilterPlan.of(plans.get(0));
    } else if (kind == FilterKind.COUNTING) {
      return FilterPlan.counting(plans.get(0));
    }
    FilterPlan plan = FilterPlan.of(kind, capacity, rate);
    return duration().map(plan::withWindow).orElse(plan);
  }
}
