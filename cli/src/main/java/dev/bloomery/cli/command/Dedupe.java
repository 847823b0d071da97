package dev.bloomery.cli.command;

import dev.bloomery.Ability;
import dev.bloomery.AddableHashedFilter;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.cli.corpus.Corpus;
import dev.bloomery.cli.corpus.CorpusDedupe;
import dev.bloomery.cli.dedupe.DedupeRun;
import dev.bloomery.cli.input.ExactDedupe;
import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.option.GrowthOption;
import dev.bloomery.cli.option.KeyOptions;
import dev.bloomery.cli.option.KindOption;
import dev.bloomery.cli.option.NgramOption;
import dev.bloomery.cli.option.OverlapOptions;
import dev.bloomery.cli.option.RowTargetOptions;
import dev.bloomery.cli.option.RowTargetOptions.Mode;
import dev.bloomery.cli.option.SeedOption;
import dev.bloomery.cli.option.SharedHelp;
import dev.bloomery.cli.option.SizeOptions;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.output.RowRouter;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.FilterType;
import dev.bloomery.cli.store.FilterWarnings;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.cli.units.Show;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.internal.home.Requirement;
import dev.bloomery.internal.spelling.Span;
import dev.bloomery.screening.ngrams.NgramRule;
import dev.bloomery.screening.ngrams.Overlap.Drop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "dedupe",
    header = "Print each line the first time that it is seen.",
    description = {
      "A repeat is never printed, and a new line is dropped by mistake at no more than the rate."
          + " The filter grows as needed. A state made with -n cannot, and stops the run when it is full.",
      "",
      "With a state, a run that fails or is killed loses no line, but the next may repeat some.",
      "",
      "With --ngrams, it removes text that was mostly seen before. The rate is then 1%% by default,"
          + " and a killed run with a state resumes at a whole INPUT."
    },
    footer = {
      "Print only what no earlier run has printed:",
      "  bloomery dedupe --state seen.bloom today.txt",
      "Silence a message until it has been absent for ten minutes:",
      "  tail -f app.log | bloomery dedupe --window 10min",
      "Clean a corpus in shards, and lose no record by mistake:",
      "  bloomery dedupe --exact --field text --output-dir clean raw/*.jsonl.zst",
      "Also cut the paragraphs and documents that were mostly seen before:",
      "  bloomery dedupe --ngrams 13 --field text --output-dir clean raw/*.jsonl.zst",
      "Share the work between hosts:",
      "  bloomery dedupe --state redis://localhost:6379/seen urls.txt"
    })
final class Dedupe implements Job {
  /** A guess of more keys than this, which take about 100 MB, may be of a file full of repeats. */
  private static final long MOST_GUESSED =
      Math.min(16_000_000, Runtime.getRuntime().maxMemory() / 64);

  /** With --exact, a false positive costs only the memory of one key. */
  private static final double EXACT_RATE = 0.001;

  @Parameters(paramLabel = "INPUT", description = SharedHelp.INPUT)
  List<String> files = new ArrayList<>();

  @Option(
      names = "--state",
      paramLabel = "FILTER",
      description =
          "Remember across runs in this file or redis://HOST:PORT/NAME, which is made if it is"
              + " missing.")
  @Nullable String state;

  @Option(names = "--repeats", description = "Print only the lines that were seen before.")
  boolean repeats;

  @Option(
      names = "--exact",
      description =
          "Drop no new line by mistake. It reads INPUT files twice, and keeps the keys that repeat"
              + " in memory.")
  boolean exact;

  @Mixin NgramOption ngrams = new NgramOption();
  @Mixin OverlapOptions overlap = new OverlapOptions();
  @Mixin RowTargetOptions target = new RowTargetOptions();
  @Mixin SizeOptions sizing = new SizeOptions();
  @Mixin GrowthOption growth = new GrowthOption();
  @Mixin SeedOption seed = new SeedOption();
  @Mixin KeyOptions keyOptions = new KeyOptions();

  @Override
  public int run(Console console) throws IOException {
    Kernels.choose(sizing.capacity, files);
    Input input = keyOptions.input(List.of(), files, console);
    if (exact && (state != null || sizing.window != null)) {
      throw new IllegalArgumentException(
          "--exact compares the lines of this run alone, so it takes no --state or --window");
    }
    growth.check(sizing, ngrams);
    console.overlaps().requireNotPrintedTo(input.names());
    if (ngrams.n != null) {
      dedupeNgrams(input, ngrams.n, console);
      return OK;
    }
    overlap.requireNone();
    Mode mode = state == null ? Mode.PRINT : Mode.REMEMBER;
    List<String> alsoRead = state == null ? List.of() : List.of(state);
    try (FilterLocation location = state == null ? null : new FilterLocation(state, console);
        RowRouter out = target.select(!repeats, mode, input.names(), alsoRead, console)) {
      OpenFilter open = location == null ? start(input) : open(location, input, console);
      KeyFormat format = keyOptions.formatOf(open);
      if (exact) {
        new ExactDedupe((AddableHashedFilter<byte[]>) open.addable()).run(input, format, out);
        out.finish();
      } else {
        new DedupeRun(open, location, out, console).run(input, format);
      }
    }
    return OK;
  }

  private void dedupeNgrams(Input input, int n, Console console) throws IOException {
    if (exact || sizing.window != null) {
      throw new IllegalArgumentException("--ngrams takes no --exact or --window");
    }
    boolean whole = overlap.overlap().drop() == Drop.DOCUMENTS;
    Corpus corpus =
        Corpus.of(input, keyOptions, whole ? NgramRule.ofDocuments(n) : NgramRule.ofParagraphs(n));
    Keys<byte[]> keys = seed.applyTo(corpus.format(), new FilterType.Native(KindOption.usual()));
    CorpusDedupe dedupe = new CorpusDedupe(corpus, keys, sizing, overlap, target, console);
    if (state == null) {
      dedupe.run(!repeats);
      return;
    }
    try (FilterLocation location = new FilterLocation(state, console)) {
      dedupe.run(
          !repeats,
          location,
          stored -> {
            requireAsAsked(stored, location, console);
            seed.compareWith(stored.ours().keys(), location, console);
          });
    }
  }

  /** Makes a filter for this run alone, which grows past the capacity that it starts with. */
  private OpenFilter start(Input input) throws IOException {
    long capacity = sizing.capacity();
    if (!sizing.hasCapacity()) {
      // Each stage that the filter grows by is one more to ask about every line.
      capacity = Math.max(capacity, Math.min(MOST_GUESSED, input.guessRows() * 11 / 10));
    }
    double rate = (exact && sizing.rate == null) ? EXACT_RATE : sizing.rate();
    FilterType type = new FilterType.Native(newKind());
    Keys<byte[]> keys = seed.applyOrDraw(keyOptions.formatFor(type, ReadPurpose.DEDUPE), type);
    return OpenFilter.create(keys, sizing.plan(newKind(), capacity, rate));
  }

  private OpenFilter open(FilterLocation location, Input input, Console console)
      throws IOException {
    location.requireApartFrom(input.names());
    OpenFilter open = location.claim() ? resume(location, console) : start(location);
    // Also for a new state, which another host may have made first.
    seed.compareWith(open.ours().keys(), location, console);
    return open;
  }

  private OpenFilter start(FilterLocation location) throws IOException {
    FilterType type = new FilterType.Native(newKind());
    Keys<byte[]> keys = seed.applyTo(keyOptions.formatFor(type, ReadPurpose.DEDUPE), type);
    FilterPlan plan = sizing.plan(newKind(), sizing.capacity(), sizing.rate());
    location.requireHolds(type);
    return location.create(keys, plan, false);
  }

  private FilterVariant newKind() {
    FilterVariant kind = sizing.kind(growth.kind);
    if (kind != null) {
      return kind;
    }
    return state != null && sizing.hasCapacity()
        ? KindOption.usual()
        : FilterVariant.of(FilterKind.SCALABLE);
  }

  private OpenFilter resume(FilterLocation location, Console console) throws IOException {
    OpenFilter open = location.openToChange();
    open.type().require(Ability.DEDUPE);
    if (growth.kind != null && growth.kind.kind() != open.plan().kind()) {
      throw differs(location, "the kind " + open.type(), "--kind", growth.kind.name());
    }
    requireAsAsked(open, location, console);
    return open;
  }

  /** Refuses a state that is not what the options would have made. */
  private void requireAsAsked(OpenFilter open, FilterLocation location, Console console) {
    FilterPlan has = open.plan();
    double rate = has.rate() * FilterWarnings.probes(open.keys());
    Requirement asked =
        new Requirement(sizing.window, open.grows() ? null : sizing.capacity, sizing.rate);
    Requirement.Setting unmet = asked.unmetBy(has, FilterWarnings.probes(open.keys())).orElse(null);
    if (unmet == Requirement.Setting.WINDOW && sizing.window != null) {
      String window =
          has.can(Ability.FORGET) ? "a window of " + Show.span(Span.of(has)) : "no window";
      throw differs(location, window, "--window", Show.span(sizing.window));
    } else if (unmet == Requirement.Setting.CAPACITY && sizing.capacity != null) {
      String capacity = "a capacity of " + Show.count(has.capacity());
      throw differs(location, capacity, "-n", Show.count(sizing.capacity));
    } else if (unmet == Requirement.Setting.RATE) {
      throw differs(location, "a rate of " + Show.rate(rate), "-p", Show.rate(sizing.rate()));
    }
    if (sizing.capacity != null && sizing.capacity != has.capacity()) {
      console.warnIfGiven("-n", sizing.capacity, "on " + location + ", which grows as needed");
    }
    if (sizing.rate != null && !Show.rate(sizing.rate).equals(Show.rate(rate))) {
      console.warnIfGiven(
          "-p", sizing.rate, "on " + location + ", which keeps its rate of " + Show.rate(rate));
    }
  }

  private static IllegalArgumentException differs(
      FilterLocation location, String has, String option, String asked) {
    return new IllegalArgumentException(
        "%s has %s, but %s asks for %s; leave out %s, or start another state"
            .formatted(location, has, option, asked, option));
  }
}
