package dev.bloomery.cli.command;

import dev.bloomery.Keys;
import dev.bloomery.cli.corpus.Corpus;
import dev.bloomery.cli.corpus.CorpusCheck;
import dev.bloomery.cli.input.ExactOptions;
import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.option.RowTargetOptions;
import dev.bloomery.cli.option.RowTargetOptions.Mode;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.output.RowRouter;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.FilterWarnings;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.internal.home.FilterHome.Access;
import dev.bloomery.screening.ngrams.NgramRule;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    header = "Print the lines that may be in a filter.",
    description =
        "As with grep, the exit code is 0 if any line was selected, 1 if none, 2 on error.",
    footer = {
      "Print the lines that are certainly not in the filter:",
      "  bloomery check -v seen.bloom urls.txt",
      "Ask about one key:",
      "  bloomery check blocked.bloom -k ads.example.com",
      "Screen a table, with no false match:",
      "  bloomery check spam.bloom users.csv --column email --exact spam.txt",
      "Keep the documents that share no n-gram with a filter from build --ngrams:",
      "  bloomery check -v tests.bloom --field text --output-dir clean raw/*.jsonl.zst"
    })
final class Check extends KeyedJob {
  @Option(
      names = {"-v", "--invert-match"},
      description = "Select the lines that are certainly not in the filter.")
  boolean invert;

  @Option(
      names = {"-c", "--count"},
      description = "Print only the number of selected lines.")
  boolean countOnly;

  @Option(
      names = "--no-verify",
      description =
          "Answer from a large file without checking it for damage first, which reads all of it.")
  boolean unverified;

  @Option(
      names = "--hits",
      paramLabel = "N",
      description = "For a filter of n-grams, how many of a text's make it a match. Default: 1.")
  @Nullable Integer hits;

  @Mixin ExactOptions exact = new ExactOptions();
  @Mixin RowTargetOptions target = new RowTargetOptions();

  /**
   * Reads {@code check FILTER -k KEY...}, and returns null for anything else. Scripts run that in
   * loops, and the full grammar takes longer to set up than the JVM takes to start.
   */
  static @Nullable Check ofPlainKeys(String... arguments) {
    if (arguments.length < 4 || arguments.length % 2 != 0 || !arguments[0].equals("check")) {
      return null;
    }
    Check check = new Check();
    check.filter = arguments[1];
    for (int i = 2; i < arguments.length; i += 2) {
      if (!arguments[i].equals("-k") || arguments[i + 1].startsWith("-")) {
        return null;
      }
      check.keys.add(arguments[i + 1]);
    }
    return check.filter.startsWith("-") ? null : check;
  }

  @Override
  int run(Input input, FilterLocation location, Console console) throws IOException {
    if (!countOnly) {
      console.overlaps().requireNotPrintedTo(sources());
    }
    if (!keys.isEmpty() && target.hasFolder()) {
      throw new IllegalArgumentException("--output-dir has no file for -k; give only INPUT files");
    }
    OpenFilter open = location.open(unverified ? Access.UNVERIFIED : Access.READ);
    Selection selection = selectionFor(open, input, console);
    FilterWarnings.beforeLookups(open, location, console);
    List<String> alsoRead = new ArrayList<>(exact.lists());
    alsoRead.add(filter);
    long selected;
    try (RowRouter out =
        target.select(!invert, countOnly ? Mode.COUNT : Mode.PRINT, sources(), alsoRead, console)) {
      selection.writeTo(out);
      out.finish();
      selected = out.selected();
    }
    if (countOnly) {
      console.print(selected + "\n");
    }
    return selected > 0 ? OK : NONE_SELECTED;
  }

  private interface Selection {
    void writeTo(RowRouter out) throws IOException;
  }

  /** Returns the lookup of keys, or of n-grams if the filter holds those. */
  private Selection selectionFor(OpenFilter open, Input input, Console console) {
    Keys<byte[]> stored = open.keys();
    NgramRule rule = stored == null ? null : NgramRule.forKeysId(stored.id()).orElse(null);
    if (rule == null) {
      if (hits != null) {
        throw new IllegalArgumentException("--hits needs a filter that was made with --ngrams");
      }
      KeyFormat format = keyOptions.formatOf(open);
      return out -> input.check(format, open.filter(), exact, out);
    } else if (!exact.lists().isEmpty()) {
      throw new IllegalArgumentException("--exact compares whole keys, and the filter has n-grams");
    }
    CorpusCheck check = new CorpusCheck(open, hits == null ? 1 : hits);
    Corpus corpus = Corpus.of(input, keyOptions, rule);
    return out -> check.run(corpus, out, !countOnly && !target.hasFolder(), console);
  }
}
