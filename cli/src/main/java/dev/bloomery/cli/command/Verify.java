package dev.bloomery.cli.command;

import dev.bloomery.cli.store.Access;
import dev.bloomery.cli.store.Format;
import dev.bloomery.cli.store.Place;
import dev.bloomery.cli.store.Stored;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    header = "Read all of a filter, and check it for damage.",
    footer = {"Check a download before using it:", "  bloomery verify blocked.bloom"})
final class Verify implements Job {
  @Parameters(paramLabel = "FILTER", description = Texts.FILTER)
  String filter = "";

  @Mixin FormatOptions foreign = new FormatOptions();

  @Override
  public int run(Console console) throws IOException {
    try (Place place = foreign.placeToInspect(filter, console)) {
      console.print(place + ": " + verdict(place, console) + "\n");
    }
    return OK;
  }

  private static String verdict(Place place, Console console) throws IOException {
    if (place.packed().isPresent()) {
      return "ok";
    }
    Stored stored = place.open(Access.READ);
    if (place.isShared()) {
      // Measuring touches every part, and fails on one that is lost.
      stored.filter().stats();
      return "ok, no part is lost";
    }
    Warnings.ifUnchecked(stored, place, console);
    if (stored.unchecked()) {
      return "header ok, checksum stale";
    }
    return stored.design() instanceof Format
        ? "ok, as far as a file without checksums shows"
        : "ok";
  }
}
