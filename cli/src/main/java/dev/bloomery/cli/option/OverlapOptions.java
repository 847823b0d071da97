package dev.bloomery.cli.option;

import dev.bloomery.screening.ngrams.Overlap;
import dev.bloomery.screening.ngrams.Overlap.Drop;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what {@code dedupe --ngrams} takes for a repeat, and does with it. */
public final class OverlapOptions {
  @Option(
      names = "--overlap",
      paramLabel = "SHARE",
      converter = Converters.Share.class,
      description =
          "With --ngrams, text goes if more than this share of it was seen. Default: 0.8.")
  private @Nullable Double share;

  @Option(
      names = "--drop",
      paramLabel = "WHAT",
      converter = Converters.Dropped.class,
      description = "With --ngrams, what can go: paragraphs, documents or both (the default).")
  private @Nullable Drop drop;

  @Option(
      names = "--annotate",
      description = "With --ngrams, remove nothing, and add to each record what would go.")
  public boolean annotate;

  /** Returns the decision that was asked for. */
  public Overlap overlap() {
    return new Overlap(
        share == null ? Overlap.DEFAULT.share() : share,
        drop == null ? Overlap.DEFAULT.drop() : drop);
  }

  /** Refuses these options, in a run without n-grams. */
  public void requireNone() {
    if (share != null || drop != null || annotate) {
      String option = share != null ? "--overlap" : drop != null ? "--drop" : "--annotate";
      throw new IllegalArgumentException(option + " needs --ngrams, such as --ngrams 13");
    }
  }
}
