package dev.bloomery.cli.option;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that takes each value for a text, whose keys are its n-grams. */
public final class NgramOption {
  @Option(
      names = "--ngrams",
      paramLabel = "N",
      description =
          "Take each value as a text, and each run of N words in it as a key. 13 is usual.")
  public @Nullable Integer n;
}
