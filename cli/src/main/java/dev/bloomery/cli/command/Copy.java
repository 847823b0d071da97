package dev.bloomery.cli.command;

import dev.bloomery.cli.option.SharedHelp;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.OpenFilter;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "copy",
    header = "Copy a filter between files and Redis, bit for bit.",
    description = "The target changes in one step, so its readers never see half a filter.",
    footer = {
      "Publish a filter that was built offline, and take a backup:",
      "  bloomery copy --force ids.bloom redis://localhost:6379/ids",
      "  bloomery copy redis://localhost:6379/ids backup.bloom"
    })
final class Copy implements Job {
  @Parameters(index = "0", paramLabel = "FROM", description = SharedHelp.FILTER)
  String source = "";

  @Parameters(index = "1", paramLabel = "TO", description = "Where the copy goes.")
  String target = "";

  @Option(names = "--force", description = "Replace what is there already.")
  boolean force;

  @Override
  public int run(Console console) throws IOException {
    try (FilterLocation from = new FilterLocation(source, console);
        FilterLocation to = new FilterLocation(target, console)) {
      to.claimNew(force);
      OpenFilter open = from.scan();
      to.requireHolds(open.type());
      if (to.shares(open)) {
        console.warn(from + " and " + to + " are one filter, which stays as it is");
      } else {
        to.save(open.storable());
      }
    }
    return OK;
  }
}
