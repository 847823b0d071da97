package dev.bloomery.cli.option;

import dev.bloomery.Ability;
import dev.bloomery.filters.FilterVariant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that chooses among the kinds that grow, for input of any length. */
public final class GrowthOption {
  @Option(
      names = "--kind",
      paramLabel = "KIND",
      converter = Converters.Kind.class,
      description =
          "How the filter grows: scalable, the default, is faster, and growing takes less memory.")
  public @Nullable FilterVariant kind;

  /** Refuses any other kind, and options that settle the kind themselves. */
  public void check(SizeOptions sizing, NgramOption ngrams) {
    if (kind != null && (sizing.window != null || ngrams.n != null)) {
      throw new IllegalArgumentException("--window and --ngrams take no --kind");
    } else if (kind != null && (!kind.can(Ability.GROW) || kind.can(Ability.EXACT))) {
      throw new IllegalArgumentException(
          "dedupe takes --kind scalable or growing; make a --state of another kind with build");
    }
  }
}
