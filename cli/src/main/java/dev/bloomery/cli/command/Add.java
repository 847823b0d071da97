package dev.bloomery.cli.command;

import dev.bloomery.Ability;
import dev.bloomery.AddableFilter;
import dev.bloomery.FilterFullException;
import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.option.OverfillOption;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.FilterWarnings;
import dev.bloomery.cli.store.KeySpool;
import dev.bloomery.cli.store.OpenFilter;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "add",
    header = "Add keys to a filter.",
    description =
        "Keys that would overfill the filter are refused, and it stays as it was. If another command is"
            + " writing the file, this one waits for it.",
    footer = {
      "Add a file of keys, and then a single key:",
      "  bloomery add seen.bloom today.txt",
      "  bloomery add seen.bloom -k https://example.com/new"
    })
final class Add extends KeyedJob {
  @Mixin OverfillOption overfill = new OverfillOption();

  @Override
  int run(Input input, FilterLocation location, Console console) throws IOException {
    location.requireApartFrom(sources());
    OpenFilter open = location.openToChange();
    KeyFormat format = keyOptions.formatOf(open);
    input.useExceptionsOf(open.filter());
    if (location.changesInPlace() && !open.grows() && !overfill.allowed && !isCountedWindow(open)) {
      addAllOrNone(input, format, open, location);
    } else {
      addAll(input, format, open, location.changesInPlace());
    }
    location.addExceptions(open, input.exceptions());
    if (location.changesInPlace() || !input.hadKeys()) {
      Optional<String> warning = FilterWarnings.overCapacity(open);
      location.save(open.storable());
      warning.ifPresent(console::warn);
    } else {
      overfill.save(open, location, console);
    }
    return OK;
  }

  private static boolean isCountedWindow(OpenFilter open) {
    return open.type().can(Ability.FORGET) && open.plan().window().isEmpty();
  }

  /** A change in place cannot be taken back, so it starts only once all keys are known to fit. */
  private static void addAllOrNone(
      Input input, KeyFormat format, OpenFilter open, FilterLocation location) throws IOException {
    try (KeySpool spool = new KeySpool(open.type(), open.ours().keys())) {
      input.read(format, ReadPurpose.LIST, spool::add);
      if (input.hadKeys()) {
        OverfillOption.refuseAhead(open, location, spool);
      }
      spool.addTo(open.addable());
    }
  }

  static void addAll(Input input, KeyFormat format, OpenFilter open, boolean inPlace)
      throws IOException {
    AddableFilter<byte[]> filter = open.addable();
    input.read(
        format,
        ReadPurpose.LIST,
        batch -> {
          try {
            batch.addTo(filter);
          } catch (FilterFullException full) {
            // One that grows is bounded by the heap, and says so itself.
            String wayOut = open.grows() ? full.getMessage() : "build one with a larger -n";
            throw new IOException(
                "%s: the %s filter is full, so %s; %s"
                    .formatted(
                        batch.placeOfKey((int) full.accepted()),
                        open.type(),
                        inPlace ? "the keys from here on were not added" : "nothing was saved",
                        wayOut),
                full);
          }
        });
  }
}
