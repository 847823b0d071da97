package dev.bloomery.cli.command;

import dev.bloomery.Keys;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.store.Design;
import dev.bloomery.cli.store.Format;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that keeps others from crafting false positives. */
final class SeedOption {
  @Option(
      names = "--seed",
      paramLabel = "SEED",
      converter = Converters.Seed.class,
      description =
          "Hash with this 64-bit number, or 'random', so that nobody without the filter can craft"
              + " keys that fool it. Only filters with equal seeds merge.")
  @Nullable Long seed;

  Keys<byte[]> applyTo(KeyFormat format, Design design) {
    if (seed != null && design instanceof Format) {
      throw new IllegalArgumentException("--format decides how keys are hashed; leave out --seed");
    }
    return seed == null ? format.keys() : format.keys().withSeed(seed);
  }
}
