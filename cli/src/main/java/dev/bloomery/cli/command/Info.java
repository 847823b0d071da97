package dev.bloomery.cli.command;

import dev.bloomery.Filter;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.ScalableBloomFilter;
import dev.bloomery.bloom.WindowFilter;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.store.Access;
import dev.bloomery.cli.store.Kind;
import dev.bloomery.cli.store.Place;
import dev.bloomery.cli.store.Stored;
import dev.bloomery.cli.units.Show;
import dev.bloomery.compressed.PackedFilter;
import dev.bloomery.redis.RedisBloomFilter;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "info",
    header = "Describe a filter, and how full it is.",
    footer = {
      "See whether a filter has room left:",
      "  bloomery info seen.bloom",
      "  bloomery info seen.bloom --json | jq .over_capacity"
    })
final class Info implements Job {
  @Parameters(paramLabel = "FILTER", description = Texts.FILTER)
  String filter = "";

  @Option(names = "--json", description = "Print one JSON object, with exact figures.")
  boolean json;

  @Mixin FormatOptions foreign = new FormatOptions();

  @Override
  public int run(Console console) throws IOException {
    Report report = new Report();
    try (Place place = foreign.placeToInspect(filter, console)) {
      Optional<PackedFilter<byte[]>> packed = place.packed();
      if (packed.isPresent()) {
        describe(packed.get(), report);
      } else {
        describe(place.open(Access.READ), report);
      }
    }
    console.print(json ? report.toJson() : report.toText());
    return OK;
  }

  private static void describe(PackedFilter<byte[]> packed, Report report) {
    BloomPlan plan = packed.plan();
    report.text("kind", "packed");
    report.flag("delta", packed.isDelta());
    describe(packed.keys(), report);
    report.count("capacity", plan.capacity());
    report.rate("rate", Math.min(1, plan.rate() * Warnings.probes(packed.keys())));
    report.bytes("packed bytes", packed.bytes());
    report.memory(plan.bits(), plan.capacity());
    report.shape(plan);
  }

  private static void describe(Stored stored, Report report) {
    Filter<byte[]> filter = stored.filter();
    FilterStats stats = filter.stats();
    Keys<byte[]> keys = stored.keys();
    int probes = Warnings.probes(keys);
    BloomPlan plan = Kind.planOf(filter);
    report.text("kind", plan == null ? stored.design() : Kind.of(plan));
    if (keys == null) {
      report.text("shape", filter);
    } else {
      describe(keys, report);
    }
    report.count("capacity", stats.capacity());
    report.rate("rate", Math.min(1, stats.rate() * probes));
    report.count("estimated keys", stats.estimatedKeys());
    report.rate("current rate", Math.min(1, stats.currentRate() * probes));
    report.flag("over capacity", stats.overCapacity());
    report.put("fill", stats.fill(), Show.figure(100 * stats.fill()) + "%");
    report.memory(stats.bits(), stored.design() == Kind.BITMAP ? 0 : stats.capacity());
    if (plan != null) {
      report.shape(plan);
    }
    describeParticulars(stored, report);
    if (filter instanceof NativeFilter<byte[]> ours) {
      report.flag("stale checksum", stored.unchecked());
      report.metadata(ours.metadata().asMap());
    }
  }

  private static void describeParticulars(Stored stored, Report report) {
    Filter<byte[]> filter = stored.filter();
    if (filter instanceof ScalableBloomFilter<byte[]> scalable) {
      report.count("stages", scalable.stages());
    } else if (filter instanceof WindowFilter) {
      report.text("window", Show.span(stored.size().span()));
    } else if (filter instanceof RedisBloomFilter<byte[]> shared) {
      shared.expiry().ifPresent(time -> report.text("expires", time));
    }
  }

  private static void describe(Keys<?> keys, Report report) {
    report.text("keys", KeyFormat.ofId(keys.id()).map(KeyFormat::toString).orElse("custom"));
    report.text("keys id", keys.id());
    report.flag("private seed", keys.seed() != 0);
  }
}
