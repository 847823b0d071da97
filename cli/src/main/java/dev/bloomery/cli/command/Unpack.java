package dev.bloomery.cli.command;

import dev.bloomery.cli.store.Place;
import dev.bloomery.compressed.PackedFilter;
import java.io.IOException;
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
    try (Place from = Place.named(source, null, null, console);
        Place to = Place.named(target.name, null, null, console)) {
      to.claimNew(target.force);
      PackedFilter<byte[]> packed =
          from.packed().orElseThrow(() -> new IOException(from + " is not a packed filter"));
      if (packed.isDelta() != (base != null)) {
        throw new IllegalArgumentException(
            base == null
                ? from + " holds only changes; give the filter that they apply to with --base"
                : from + " holds a whole filter; leave out --base");
      }
      to.save(base == null ? packed.unpack() : packed.unpack(Pack.load(base, console)));
    }
    return OK;
  }
}
