package dev.bloomery.cli.command;

import dev.bloomery.cli.option.TargetOptions;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.cli.units.Show;
import dev.bloomery.compressed.PackedFilter;
import java.io.IOException;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "unpack",
    header = "Restore a packed filter.",
    footer = {
      "Restore a whole filter, and then bring it up to date:",
      "  bloomery unpack v1.packed -o v1.bloom",
      "  bloomery unpack v2.delta --base v1.bloom -o v2.bloom"
    })
final class Unpack implements Job {
  @Parameters(paramLabel = "PACKED", description = "A file that pack wrote.")
  String source = "";

  @Mixin TargetOptions target = new TargetOptions();

  @Option(
      names = "--base",
      paramLabel = "OLDER",
      description = "The filter that pack was given with --since.")
  @Nullable String base;

  @Override
  public int run(Console console) throws IOException {
    try (FilterLocation from = new FilterLocation(source, console);
        FilterLocation to = new FilterLocation(target.name, console);
        FilterLocation onto = base == null ? null : new FilterLocation(base, console)) {
      to.claimNew(target.force);
      PackedFilter<byte[]> packed =
          from.packed().orElseThrow(() -> new IOException(from + " is not a packed filter"));
      if (packed.isDelta() != (base != null)) {
        throw new IllegalArgumentException(
            base == null
                ? from + " holds only changes; give the filter that they apply to with --base"
                : from + " holds a whole filter; leave out --base");
      }
      // A few bytes can honestly describe a huge empty filter.
      long free = Files.getFileStore(to.workFolder()).getUsableSpace();
      if (packed.plan().bytes() > free) {
        throw new IOException(
            "%s unpacks to %s, and %s has %s free"
                .formatted(
                    from, Show.size(packed.plan().bytes()), to.workFolder(), Show.size(free)));
      }
      OpenFilter older = onto == null ? null : onto.scan();
      if (older != null && to.shares(older)) {
        console.warn(
            to
                + " is replaced, so keys that others add to it meanwhile are dropped; to keep them, unpack to a file and merge that");
      }
      to.save(packed.unpacking(older == null ? null : older.bloom()));
    }
    return OK;
  }
}
