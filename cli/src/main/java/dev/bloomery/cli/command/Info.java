package dev.bloomery.cli.command;

import dev.bloomery.Ability;
import dev.bloomery.Filter;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.option.FormatOptions;
import dev.bloomery.cli.option.SharedHelp;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.output.Report;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.FilterWarnings;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.cli.units.Show;
import dev.bloomery.compressed.PackedFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.internal.home.FilterHome.Access;
import dev.bloomery.internal.spelling.Span;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.screening.ListExceptions;
import dev.bloomery.screening.ngrams.NgramRule;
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
  @Parameters(paramLabel = "FILTER", description = SharedHelp.FILTER)
  String filter = "";

  @Option(names = "--json", description = "Print one JSON object, with exact figures.")
  boolean json;

  @Mixin FormatOptions foreign = new FormatOptions();

  @Override
  public int run(Console console) throws IOException {
    Report report = new Report();
    try (FilterLocation location = foreign.locationToInspect(filter, console)) {
      Optional<PackedFilter<byte[]>> packed = location.packed();
      if (packed.isPresent()) {
        describe(packed.get(), report);
      } else {
        describe(location.open(Access.READ), report);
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
    report.rate("rate", Math.min(1, plan.rate() * FilterWarnings.probes(packed.keys())));
    report.bytes("packed bytes", packed.bytes());
    report.memory(plan.bits(), plan.capacity());
    report.shape(plan);
  }

  private static void describe(OpenFilter open, Report report) {
    Filter<byte[]> filter = open.filter();
    FilterStats stats = filter.stats();
    Keys<byte[]> keys = open.keys();
    int probes = FilterWarnings.probes(keys);
    FilterPlan plan = keys == null ? null : open.plan();
    report.text("kind", plan == null ? open.type() : plan.variant());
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
    report.memory(stats.bits(), open.type().can(Ability.EXACT) ? 0 : stats.capacity());
    if (plan != null) {
      plan.bloomPlan().ifPresent(report::shape);
      open.ours()
          .details()
          .forEach(
              (name, value) ->
                  report.put(
                      name,
                      value,
                      value instanceof Long count
                          ? Show.count(count)
                          : Show.rate(value.doubleValue())));
      if (plan.can(Ability.FORGET)) {
        report.text("window", Show.span(Span.of(plan)));
      }
      if (filter instanceof RedisFilter<?> shared) {
        shared.expiry().ifPresent(time -> report.text("expires", time));
      }
      report.flag("stale checksum", open.unchecked());
      Metadata metadata = open.ours().metadata();
      int exceptions = ListExceptions.of(metadata).size();
      if (exceptions > 0) {
        report.count("exceptions", exceptions);
      }
      report.metadata(metadata.withoutExceptions().asMap());
    }
  }

  private static void describe(Keys<?> keys, Report report) {
    String other = NgramRule.forKeysId(keys.id()).isPresent() ? "n-grams" : "custom";
    report.text("keys", KeyFormat.ofId(keys.id()).map(KeyFormat::toString).orElse(other));
    report.text("keys id", keys.id());
    report.flag("private seed", keys.seed() != 0);
  }
}
