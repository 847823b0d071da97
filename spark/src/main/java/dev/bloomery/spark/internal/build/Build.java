package dev.bloomery.spark.internal.build;

import dev.bloomery.Ability;
import dev.bloomery.FilterStats;
import dev.bloomery.Metadata;
import dev.bloomery.StorableFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.spark.internal.store.Destination;
import dev.bloomery.spark.internal.store.FilterFile;
import java.io.IOException;
import java.util.List;

/**
 * A filter that executors have built. It can be saved until it is closed.
 *
 * @param release frees what the executors keep of it
 */
public record Build(StorableFilter filter, FilterStats stats, Runnable release)
    implements AutoCloseable {

  /** Refuses a variant that cannot be built in pieces. */
  public static void check(FilterVariant variant) {
    if (!takes(variant)) {
      List<FilterVariant> taken = FilterVariant.all().stream().filter(Build::takes).toList();
      throw new IllegalArgumentException(
          "a " + variant + " filter cannot be built in pieces; use one of " + taken);
    }
  }

  /** Builds a filter to a plan. */
  public static Build of(BuildInput input, FilterPlan plan, Metadata metadata, Destination target)
      throws IOException {
    return plan.can(Ability.SPILL)
        ? PartsBuild.run(input, plan.variant(), plan.rate(), metadata, target)
        : onto(List.of(), input, plan.bloomPlan().orElseThrow(), metadata, target);
  }

  /** Builds a filter that is sized to its keys. */
  public static Build of(
      BuildInput input, FilterVariant variant, double rate, Metadata metadata, Destination target)
      throws IOException {
    return variant.can(Ability.SPILL)
        ? PartsBuild.run(input, variant, rate, metadata, target)
        : of(input, FilterPlan.of(variant, input.estimateCapacity(), rate), metadata, target);
  }

  /** Builds a Bloom filter that also has the keys of some stored ones, which have its plan. */
  public static Build onto(
      List<FilterFile> bases,
      BuildInput input,
      BloomPlan plan,
      Metadata metadata,
      Destination target)
      throws IOException {
    return BloomBuild.run(input, plan, metadata, bases, target);
  }

  private static boolean takes(FilterVariant variant) {
    return variant.can(Ability.PACK) || variant.can(Ability.SPILL);
  }

  @Override
  public void close() {
    release.run();
  }
}
