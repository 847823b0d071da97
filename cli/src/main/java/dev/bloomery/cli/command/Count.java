package dev.bloomery.cli.command;

import dev.bloomery.Ability;
import dev.bloomery.CountView;
import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.FilterWarnings;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.internal.home.FilterHome.Access;
import java.io.IOException;
import java.util.function.IntFunction;
import picocli.CommandLine.Command;

@Command(
    name = "count",
    header = "Print how often each key was added.",
    description =
        "Each line comes out after its count and a tab. A count is never too low, and is too high"
            + " at about the filter's rate.",
    footer = {
      "Count the visits to some pages:",
      "  bloomery build -o visits.bloom --kind spectral visits.txt",
      "  bloomery count visits.bloom pages.txt"
    })
final class Count extends KeyedJob {
  /** What is known once a counting filter's 4-bit counters have stuck at their highest. */
  private static final String STUCK = "15+";

  @Override
  int run(Input input, FilterLocation location, Console console) throws IOException {
    console.overlaps().requireNotPrintedTo(sources());
    OpenFilter open = location.open(Access.READ);
    if (!(open.filter() instanceof CountView<byte[]> filter)) {
      throw open.type().cannot("count keys", variant -> variant.can(Ability.COUNT));
    }
    FilterWarnings.beforeLookups(open, location, console);
    input.read(
        keyOptions.formatOf(open),
        ReadPurpose.COUNT,
        batch -> print(batch, filter, console),
        console.out());
    return OK;
  }

  private static void print(Batch batch, CountView<byte[]> filter, Console console)
      throws IOException {
    long[] counts = new long[batch.keys().size()];
    filter.countEachHash(batch.hashes(filter.keys()), 0, counts.length, counts);
    if (batch.hasHeader()) {
      console.print("count\t");
      batch.writeHeader(console.out());
    }
    IntFunction<String> count =
        key -> counts[key] == Long.MAX_VALUE ? STUCK : Long.toString(counts[key]);
    for (int row = 0; row < batch.size(); row++) {
      console.print(batch.joinAnswers(row, count, "0") + "\t");
      batch.writeRow(row, console.out());
    }
  }
}
