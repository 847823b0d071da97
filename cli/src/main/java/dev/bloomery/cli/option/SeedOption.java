package dev.bloomery.cli.option;

import dev.bloomery.Ability;
import dev.bloomery.Keys;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.FilterType;
import dev.bloomery.cli.store.ForeignFormat;
import dev.bloomery.internal.spelling.Parse;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that keeps others from crafting false positives. */
public final class SeedOption {
  /** A seed, and whether it was drawn for this run. */
  public record Seed(long value, boolean random) {
    static Seed parse(String text) {
      return new Seed(Parse.seed(text), text.equalsIgnoreCase("random"));
    }
  }

  @Option(
      names = "--seed",
      paramLabel = "SEED",
      converter = Converters.Seed.class,
      description =
          "Hash with this 64-bit number, or 'random', so that nobody without the filter can craft"
              + " keys that fool it. Only filters with equal seeds merge.")
  public @Nullable Seed seed;

  public Keys<byte[]> applyTo(KeyFormat format, FilterType type) {
    if (seed != null && type instanceof ForeignFormat) {
      throw new IllegalArgumentException("--format decides how keys are hashed; leave out --seed");
    }
    return seed == null || type.can(Ability.EXACT)
        ? format.keys()
        : format.keys().withSeed(seed.value);
  }

  /** Returns keys for a filter that nobody merges, whose seed is random unless one was given. */
  public Keys<byte[]> applyOrDraw(KeyFormat format, FilterType type) {
    return seed == null ? format.keys().withSeed(Parse.seed("random")) : applyTo(format, type);
  }

  /** Warns unless a filter that exists has the seed that was asked for. */
  public void compareWith(Keys<?> open, FilterLocation location, Console console) {
    if (seed != null && (seed.random ? open.seed() == 0 : open.seed() != seed.value)) {
      console.warnIfGiven(
          "--seed", seed, "on " + location + ", which keeps the seed that it was made with");
    }
  }
}
