package dev.bloomery.cli.command;

import dev.bloomery.Ability;
import dev.bloomery.MergeableFilter;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.cli.option.FormatOptions;
import dev.bloomery.cli.option.OverfillOption;
import dev.bloomery.cli.option.SharedHelp;
import dev.bloomery.cli.option.TargetOptions;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.ForeignFormat;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.filters.Filters;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "merge",
    header = "Make one filter that holds the keys of several.",
    description =
        "They must be of one kind, and built with equal -n, -p, --keys and --seed. Choose -n for"
            + " all their keys together.",
    footer = {
      "Build two halves, and join them:",
      "  bloomery build -o a.bloom -n 2M a.txt",
      "  bloomery build -o b.bloom -n 2M b.txt",
      "  bloomery merge -o all.bloom a.bloom b.bloom"
    })
final class Merge implements Job {
  @Parameters(arity = "1..*", paramLabel = "FILTER", description = SharedHelp.FILTER)
  List<String> sources = new ArrayList<>();

  @Mixin TargetOptions target = new TargetOptions();
  @Mixin OverfillOption overfill = new OverfillOption();
  @Mixin FormatOptions foreign = new FormatOptions();

  @Override
  public String subject() {
    return target.name;
  }

  @Override
  public int run(Console console) throws IOException {
    List<FilterLocation> opened = new ArrayList<>();
    try (FilterLocation location = foreign.locationToInspect(target.name, console);
        Closeable all = () -> IOUtils.close(opened.toArray(Closeable[]::new))) {
      // The lock comes first, because the target may be one of the sources.
      location.claimNew(target.force);
      List<OpenFilter> parts = new ArrayList<>();
      for (String source : sources) {
        opened.add(foreign.locationToInspect(source, console));
        OpenFilter next = opened.get(opened.size() - 1).scan();
        next.type().require(Ability.MERGE);
        location.requireHolds(next.type());
        if (!next.type().can(Ability.PACK) && location.shares(next)) {
          throw new IllegalArgumentException(
              "a %s filter in Redis cannot be merged into, and replacing %s would drop what others add meanwhile; merge to another name"
                  .formatted(next.type(), location));
        }
        try {
          take(next, parts);
        } catch (IllegalArgumentException mismatch) {
          throw new IllegalArgumentException(
              "cannot merge %s with %s: %s; build them with equal -n and -p, and the same kind, keys and seed"
                  .formatted(sources.get(0), source, mismatch.getMessage()),
              mismatch);
        }
      }
      save(parts, location, console);
    }
    return OK;
  }

  /** Lists a Bloom filter, to be read later with the others. Other kinds are summed on the heap. */
  @SuppressWarnings("unchecked") // A foreign filter merges with those of its format.
  private static void take(OpenFilter next, List<OpenFilter> parts) {
    if (parts.isEmpty()) {
      parts.add(next.type().can(Ability.PACK) ? next : next.onHeap());
      return;
    }
    OpenFilter first = parts.get(0);
    if (!first.type().equals(next.type())) {
      throw new IllegalArgumentException(
          "the filters differ in kind: " + first.type() + " and " + next.type());
    } else if (first.type().can(Ability.PACK)) {
      BloomView<byte[]> unused = BloomView.union(List.of(first.bloom(), next.bloom()));
      parts.add(next);
    } else if (first.type() instanceof ForeignFormat) {
      ((MergeableFilter<Object>) first.filter()).merge(next.filter());
    } else {
      Filters.merge(first.ours(), next.onHeap().ours());
    }
  }

  private void save(List<OpenFilter> parts, FilterLocation location, Console console)
      throws IOException {
    OpenFilter first = parts.get(0);
    if (first.type().can(Ability.PACK)) {
      BloomView<byte[]> union = BloomView.union(parts.stream().map(OpenFilter::bloom).toList());
      Optional<String> warning =
          overfill.check(new OpenFilter(union, first.type(), false), location);
      location.saveUnion(union, parts);
      warning.ifPresent(console::warn);
    } else {
      overfill.save(first, location, console);
    }
  }
}
