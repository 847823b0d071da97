package dev.bloomery.cli.command;

import dev.bloomery.cli.option.FormatOptions;
import dev.bloomery.cli.option.SharedHelp;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.FilterWarnings;
import dev.bloomery.cli.store.ForeignFormat;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.internal.home.FilterHome.Access;
import dev.bloomery.redis.RedisFilter;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    header = "Read all of a filter, and check it for damage.",
    footer = {"Check a download before using it:", "  bloomery verify blocked.bloom"})
final class Verify implements Job {
  @Parameters(paramLabel = "FILTER", description = SharedHelp.FILTER)
  String filter = "";

  @Mixin FormatOptions foreign = new FormatOptions();

  @Override
  public int run(Console console) throws IOException {
    try (FilterLocation location = foreign.locationToInspect(filter, console)) {
      console.print(location + ": " + verdict(location, console) + "\n");
    }
    return OK;
  }

  private static String verdict(FilterLocation location, Console console) throws IOException {
    if (location.packed().isPresent()) {
      return "ok";
    }
    OpenFilter open = location.open(Access.READ);
    if (open.filter() instanceof RedisFilter<?> shared) {
      // Measuring touches every part, and fails on one that is lost.
      shared.stats();
      if (shared.rolledBack()) {
        throw new IOException(location + " cannot be trusted until it is replaced");
      }
      return "ok, no part is lost";
    }
    FilterWarnings.ifUnchecked(open, location, console);
    if (open.unchecked()) {
      return "header ok, checksum stale";
    }
    return open.type() instanceof ForeignFormat
        ? "ok, as far as a file without checksums shows"
        : "ok";
  }
}
