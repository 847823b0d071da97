package dev.bloomery.cli.option;

import dev.bloomery.Ability;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterType;
import dev.bloomery.cli.store.ForeignFormat;
import dev.bloomery.cli.units.Show;
import dev.bloomery.compressed.Transmission;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.internal.spelling.Parse;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose the rate by the bytes that can be spared. */
public final class BudgetOptions {
  private static final double LOWEST_RATE = 1e-19;
  private static final double HIGHEST_RATE = 0.99;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = Converters.Bytes.class,
      description = "Instead of -p, take the lowest rate that fits in this memory: 64MB, 2GiB.")
  public @Nullable Long memory;

  @Option(
      names = "--transmit",
      paramLabel = "SIZE",
      converter = Converters.Bytes.class,
      description =
          "Instead of -p, take the lowest rate whose filter packs into this size. It takes up to"
              + " four times that in memory, or --memory.")
  public @Nullable Long transmit;

  /** Refuses a budget that contradicts the other options, and warns of one that is idle. */
  public void check(FilterType type, KindOption kind, SizeOptions sizing, Console console) {
    if (memory == null && transmit == null) {
      return;
    }
    String option = transmit == null ? "--memory" : "--transmit";
    if (sizing.rate != null) {
      throw new IllegalArgumentException(option + " decides the rate; leave out -p");
    } else if (type instanceof ForeignFormat) {
      throw new IllegalArgumentException(option + " is for our own kinds; with --format, give -p");
    } else if (transmit != null) {
      type.require(Ability.PACK);
      if (KindOption.usual().equals(kind.named)) {
        console.warnIfGiven(
            "--kind", kind.named, "with --transmit, which needs the classic layout");
      }
    }
  }

  /** Plans the filter that makes the most of the budget, or without one the filter of this rate. */
  public FilterPlan plan(FilterVariant kind, SizeOptions sizing, long capacity, double rate) {
    if (transmit != null) {
      return FilterPlan.of(
          memory == null
              ? Transmission.plan(capacity, transmit)
              : Transmission.plan(capacity, transmit, memory));
    } else if (memory == null) {
      return sizing.plan(kind, capacity, rate);
    }
    DoubleFunction<FilterPlan> planAt = tried -> sizing.plan(kind, capacity, tried);
    if (!fits(planAt, HIGHEST_RATE, memory)) {
      throw new IllegalArgumentException(
          "a %s filter of %s does not fit in %s"
              .formatted(kind, Show.count(capacity, "key"), Show.size(memory)));
    }
    double tooLow = LOWEST_RATE;
    double enough = HIGHEST_RATE;
    while (true) {
      // Only rates as they are printed are tried, so that -p with the answer gives this filter.
      double middle = Parse.rate(Show.rate(Math.sqrt(tooLow * enough)));
      if (middle <= tooLow || middle >= enough) {
        return planAt.apply(enough);
      } else if (fits(planAt, middle, memory)) {
        enough = middle;
      } else {
        tooLow = middle;
      }
    }
  }

  private static boolean fits(DoubleFunction<FilterPlan> planAt, double rate, long bytes) {
    try {
      return planAt.apply(rate).bytes() <= bytes;
    } catch (IllegalArgumentException outOfReach) {
      return false;
    }
  }
}
