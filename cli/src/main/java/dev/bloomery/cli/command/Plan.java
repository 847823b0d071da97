package dev.bloomery.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Ability;
import dev.bloomery.cli.corpus.CorpusSizing;
import dev.bloomery.cli.option.BudgetOptions;
import dev.bloomery.cli.option.KindOption;
import dev.bloomery.cli.option.NgramOption;
import dev.bloomery.cli.option.SizeOptions;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.output.OverwriteGuard;
import dev.bloomery.cli.output.PlanChart;
import dev.bloomery.cli.output.Report;
import dev.bloomery.cli.output.Table;
import dev.bloomery.cli.store.FilterType;
import dev.bloomery.cli.units.Show;
import dev.bloomery.compressed.Transmission;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.internal.math.Limits;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plan",
    header = "Work out the memory for a rate, or the rate for some memory.",
    description = "Without --kind, it compares all kinds.",
    footer = {
      "Compare the kinds for ten million keys at 0.1%%:",
      "  bloomery plan -n 10M -p 0.1%%",
      "Find the best that a Bloom filter can do in 64 MiB:",
      "  bloomery plan -n 50M --memory 64MiB --kind bloom",
      "Size the filter that deduplicates a corpus of 20 billion words:",
      "  bloomery plan --ngrams 13 -n 2e10",
      "See what going over capacity does, and what other rates cost:",
      "  bloomery plan -n 10M -p 1%% --kind bloom --chart plan.svg"
    })
final class Plan implements Job {
  private static final int MOST_PARTS = 1000;
  private static final int[] BITS_PER_KEY = {2, 4, 6, 8, 10, 12, 14, 15, 16, 20, 24, 28, 32};
  private static final int[] PROBES = {1, 2, 3, 4, 5, 6, 7, 8, 12, 16};
  private static final List<Ability> COMPARED =
      List.of(Ability.ADD, Ability.REMOVE, Ability.COUNT, Ability.GROW, Ability.MERGE);

  /** Whoever asks for a kind with one of these needs more than a fixed list. */
  private static final List<Ability> CHOSEN_FOR =
      List.of(Ability.REMOVE, Ability.COUNT, Ability.GROW, Ability.FORGET, Ability.EXACT);

  @Mixin SizeOptions sizing = new SizeOptions();
  @Mixin BudgetOptions budget = new BudgetOptions();

  @Mixin KindOption kind = new KindOption();
  @Mixin NgramOption ngrams = new NgramOption();

  @Option(
      names = "--table",
      description = "Print the textbook Bloom filter's rate by bits per key and probes, k.")
  boolean table;

  @Option(
      names = "--chart",
      paramLabel = "FILE.svg",
      description = "Also draw the rate against keys added, and size against rate.")
  @Nullable Path chart;

  @Override
  public int run(Console console) throws IOException {
    if (ngrams.n != null || isBeyondOneFilter()) {
      console.print(inParts());
    } else if (sizing.hasCapacity()) {
      FilterVariant one = sizing.kind(kind.named);
      FilterVariant first = one == null ? KindOption.usual() : one;
      budget.check(new FilterType.Native(first), kind, sizing, console);
      if (first.can(Ability.EXACT)) {
        console.warnIfGiven("-p", sizing.rate, "on a " + first + ", which is exact");
      }
      // What the usual kind refuses is a mistake in the request, and not one kind's limit.
      FilterPlan plan = plan(first);
      List<FilterPlan> plans = new ArrayList<>();
      boolean compares = one == null && budget.transmit == null;
      String text = (compares ? compare(plans) : describe(plan)) + smallerChoice(plan);
      if (chart != null) {
        draw(compares ? plans : List.of(plan), chart);
      }
      console.print(text);
    } else if (chart != null) {
      throw new IllegalArgumentException("--chart needs -n, the number of keys");
    } else if (!table) {
      throw new IllegalArgumentException("plan needs -n, the number of keys, or --table");
    } else {
      console.warnIfGiven("-p", sizing.rate, "without -n");
      console.warnIfGiven("--memory", budget.memory, "without -n");
      console.warnIfGiven("--transmit", budget.transmit, "without -n");
      console.warnIfGiven("--kind", kind.named, "without -n");
    }
    if (table) {
      console.print((sizing.hasCapacity() ? "\n" : "") + textbookRates());
    }
    return OK;
  }

  /** Returns whether a request for the usual kind is refused for its size alone. */
  private boolean isBeyondOneFilter() {
    return sizing.capacity != null
        && isPlain()
        && sizing.rate() > Limits.hashFloor((double) sizing.capacity)
        && planPart(sizing.capacity, sizing.rate()).capacity() < sizing.capacity;
  }

  private boolean isPlain() {
    return (kind.named == null || kind.named.equals(KindOption.usual()))
        && sizing.window == null
        && budget.memory == null
        && budget.transmit == null
        && chart == null;
  }

  /** Describes the fewest filters of the usual kind that hold the keys between them. */
  private String inParts() {
    if (sizing.capacity == null || !isPlain()) {
      throw new IllegalArgumentException(
          "plan --ngrams takes only -p and -n, the number of n-grams: about one for each word");
    }
    long keys = sizing.capacity;
    FilterPlan part = planPart(keys, ngrams.n == null ? sizing.rate() : CorpusSizing.rate(sizing));
    long parts = (keys - 1) / part.capacity() + 1;
    String text = describe(part);
    if (parts > 1) {
      text =
          "One filter cannot hold %s. Split them between %s, of %s in all. Each is:\n\n%s"
              .formatted(
                  Show.count(keys, ngrams.n == null ? "key" : "n-gram"),
                  Show.count(parts, "filter"),
                  Show.size(parts * part.bytes()),
                  text);
    }
    return ngrams.n == null ? text : text + CorpusSizing.advice(keys, part);
  }

  /** Plans for the largest equal part of some keys that one filter holds. */
  private static FilterPlan planPart(long keys, double rate) {
    for (int parts = 1; parts <= MOST_PARTS; parts++) {
      try {
        return FilterPlan.of(KindOption.usual(), (keys - 1) / parts + 1, rate);
      } catch (IllegalArgumentException tooLarge) {
        // Smaller parts may do.
      }
    }
    // This throws the refusal of the whole request.
    return FilterPlan.of(KindOption.usual(), keys, rate);
  }

  private FilterPlan plan(FilterVariant variant) {
    return budget.plan(variant, sizing, sizing.capacity(), sizing.rate());
  }

  private String describe(FilterPlan plan) {
    Report report = new Report();
    report.text("kind", plan.variant());
    report.count("capacity", plan.capacity());
    report.rate("rate", plan.rate());
    report.memory(plan.bits(), plan.capacity());
    plan.bloomPlan().ifPresent(report::shape);
    if (budget.transmit != null) {
      report.bytes("packed bytes", Transmission.expectedBytes(plan.bloomPlan().orElseThrow()));
    }
    return report.toText();
  }

  /** Returns a sentence on the smallest kind that is built once, if that could do the same job. */
  private String smallerChoice(FilterPlan plan) {
    if (budget.transmit != null || CHOSEN_FOR.stream().anyMatch(plan::can)) {
      return "";
    }
    FilterPlan smallest = plan;
    for (FilterVariant variant : FilterVariant.all()) {
      try {
        if (!variant.can(Ability.ADD)) {
          FilterPlan other = FilterPlan.of(variant, plan.capacity(), plan.rate());
          smallest = other.bits() < smallest.bits() ? other : smallest;
        }
      } catch (IllegalArgumentException outOfReach) {
        // Then it is no choice.
      }
    }
    long percent = Math.round(100 - 100.0 * smallest.bits() / plan.bits());
    return percent == 0
        ? ""
        : "\nFor a list that never changes, %s is smaller: %s at %s, %s%% less than %s.\n"
            .formatted(
                smallest.variant(),
                Show.size(smallest.bytes()),
                Show.rate(plan.rate()),
                percent,
                plan.variant());
  }

  private void draw(List<FilterPlan> plans, Path file) throws IOException {
    List<FilterPlan> erring = plans.stream().filter(plan -> !plan.can(Ability.EXACT)).toList();
    if (erring.isEmpty()) {
      throw new IllegalArgumentException("an exact kind has no rate to chart; leave out --chart");
    } else if (!file.toString().toLowerCase(Locale.ROOT).endsWith(".svg")) {
      throw new IllegalArgumentException(
          "--chart writes SVG, so its name must end in .svg, got " + file);
    }
    OverwriteGuard.requireNoFilter(file);
    String svg =
        PlanChart.toSvg(erring, (variant, rate) -> sizing.plan(variant, sizing.capacity(), rate));
    try (OutputStream out = new FileOutputStream(file.toFile())) {
      out.write(svg.getBytes(UTF_8));
    } catch (IOException failure) {
      throw new IOException("cannot write the chart: " + failure.getMessage(), failure);
    }
  }

  /** Returns the table of all kinds, and lists the plans of those that can meet the request. */
  private String compare(List<FilterPlan> plans) {
    Table comparison = new Table();
    List<String> heading = new ArrayList<>(List.of("kind", "memory", "bits/key", "rate"));
    COMPARED.forEach(ability -> heading.add(ability.name().toLowerCase(Locale.ROOT)));
    heading.add("note");
    comparison.row(heading);
    for (FilterVariant variant : FilterVariant.all()) {
      List<String> row = new ArrayList<>(List.of(variant.name()));
      String note = variant.summary();
      try {
        FilterPlan plan = plan(variant);
        plans.add(plan);
        row.add(Show.size(plan.bytes()));
        row.add(Show.figure((double) plan.bits() / plan.capacity()));
        row.add(Show.rate(plan.rate()));
      } catch (IllegalArgumentException outOfReach) {
        row.addAll(List.of("-", "-", "-"));
        note = String.valueOf(outOfReach.getMessage());
      }
      COMPARED.forEach(ability -> row.add(variant.can(ability) ? "yes" : "no"));
      row.add(note);
      comparison.row(row);
    }
    return comparison.toString();
  }

  private static String textbookRates() {
    Table rates = new Table();
    List<String> heading = new ArrayList<>(List.of("bits/key"));
    Arrays.stream(PROBES).forEach(k -> heading.add("k=" + k));
    rates.row(heading);
    for (int bits : BITS_PER_KEY) {
      List<String> row = new ArrayList<>(List.of(Integer.toString(bits)));
      for (int k : PROBES) {
        row.add(Show.rate(Math.pow(-Math.expm1((double) -k / bits), k)));
      }
      rates.row(row);
    }
    return rates.toString();
  }
}
