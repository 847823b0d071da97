package dev.bloomery.cli.command;

import dev.bloomery.bloom.BloomView;
import dev.bloomery.cli.option.SharedHelp;
import dev.bloomery.cli.option.TargetOptions;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.compressed.PackedFilter;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "pack",
    header = "Compress a Bloom filter, or the changes to one, for sending.",
    description =
        "A full filter of the usual shape hardly shrinks. One that was built with --transmit"
            + " does, and so do small changes.",
    footer = {
      "Send a filter in 1 MB, and later only what has changed:",
      "  bloomery build -o v1.bloom -n 1M --transmit 1MB keys.txt",
      "  bloomery pack v1.bloom -o v1.packed",
      "  bloomery pack v2.bloom --since v1.bloom -o v2.delta"
    })
final class Pack implements Job {
  @Parameters(paramLabel = "FILTER", description = SharedHelp.FILTER)
  String filter = "";

  @Mixin TargetOptions target = new TargetOptions();

  @Option(
      names = "--since",
      paramLabel = "OLDER",
      description = "Pack only the difference from this filter, which the receiver has.")
  @Nullable String older;

  @Override
  public int run(Console console) throws IOException {
    try (FilterLocation to = new FilterLocation(target.name, console);
        FilterLocation from = new FilterLocation(filter, console);
        FilterLocation since = older == null ? null : new FilterLocation(older, console)) {
      if (to.isShared()) {
        throw new IllegalArgumentException("a packed filter goes in a file, not in Redis");
      }
      to.requireApartFrom(older == null ? List.of() : List.of(older));
      to.claimNew(target.force);
      BloomView<byte[]> bloom = from.scan().bloom();
      to.save(
          since == null
              ? PackedFilter.pack(bloom)
              : PackedFilter.delta(bloom, since.scan().bloom()));
    }
    return OK;
  }
}
