package dev.bloomery.cli.command;

import dev.bloomery.Ability;
import dev.bloomery.Keys;
import dev.bloomery.cli.corpus.Corpus;
import dev.bloomery.cli.corpus.TestItems;
import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.option.BudgetOptions;
import dev.bloomery.cli.option.FormatOptions;
import dev.bloomery.cli.option.KeyOptions;
import dev.bloomery.cli.option.KindOption;
import dev.bloomery.cli.option.LikeOption;
import dev.bloomery.cli.option.NgramOption;
import dev.bloomery.cli.option.OverfillOption;
import dev.bloomery.cli.option.SeedOption;
import dev.bloomery.cli.option.SharedHelp;
import dev.bloomery.cli.option.SizeOptions;
import dev.bloomery.cli.option.TargetOptions;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.FilterType;
import dev.bloomery.cli.store.ForeignFormat;
import dev.bloomery.cli.store.KeySpool;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.cli.store.SpillingBuild;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.Filters;
import dev.bloomery.screening.ngrams.NgramRule;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "build",
    header = "Make a filter from keys, one on each line.",
    description =
        "The default kind is bloom. Without -n, the filter is sized to the input and has no room to spare. Give -n to add"
            + " keys later, and the same -n and -p, or --like, to filters that are to be merged.",
    footer = {
      "Make a filter that just fits a list:",
      "  bloomery build -o words.bloom --keys word words.txt",
      "Make an empty one that grows, and can remove keys:",
      "  bloomery build -o live.bloom --kind growing -p 0.1%% /dev/null",
      "Make the smallest filter of a list that never changes:",
      "  bloomery build -o leaked.bloom --kind ribbon --keys hex -p 1e-6 sha1.txt",
      "Make one of a benchmark's questions, for check to find in training text:",
      "  bloomery build -o tests.bloom --ngrams 13 --field question tests.jsonl",
      "Put one in Redis:",
      "  bloomery build -o redis://localhost:6379/ids --keys long ids.txt.gz"
    })
final class Build implements Job {
  @Parameters(paramLabel = "INPUT", description = SharedHelp.INPUT)
  List<String> files = new ArrayList<>();

  @Mixin TargetOptions target = new TargetOptions();

  @Mixin KindOption kind = new KindOption();
  @Mixin SizeOptions sizing = new SizeOptions();
  @Mixin BudgetOptions budget = new BudgetOptions();
  @Mixin LikeOption like = new LikeOption();
  @Mixin SeedOption seed = new SeedOption();
  @Mixin KeyOptions keyOptions = new KeyOptions();
  @Mixin NgramOption ngrams = new NgramOption();
  @Mixin OverfillOption overfill = new OverfillOption();
  @Mixin FormatOptions foreign = new FormatOptions();

  @Override
  public String subject() {
    return target.name;
  }

  @Override
  public int run(Console console) throws IOException {
    Kernels.choose(sizing.capacity, files);
    Input input = keyOptions.input(List.of(), files, console);
    keyOptions.requireKnownType(input, foreign);
    try (FilterLocation location = foreign.location(target.name, console)) {
      location.requireApartFrom(KeyOptions.sources(List.of(), files));
      if (ngrams.n != null) {
        buildNgrams(
            Corpus.of(input, keyOptions, NgramRule.ofTestItems(ngrams.n)), location, console);
        return OK;
      } else if (like.filter != null) {
        buildLike(input, location, console);
        return OK;
      }
      FilterType type = foreign.type(sizing.kind(kind.named));
      location.requireHolds(type);
      check(type, console);
      KeyFormat format = keyOptions.formatFor(type, ReadPurpose.LIST);
      Keys<byte[]> keys = seed.applyTo(format, type);
      location.claimNew(target.force);
      double rate = format.filterRate(sizing.rate());
      if (type instanceof FilterType.Native ours && type.can(Ability.SPILL)) {
        // A rate that is out of reach for any number of keys is refused before they are read.
        FilterPlan unused = budget.plan(ours.variant(), sizing, 1, rate);
        try (SpillingBuild build = new SpillingBuild(ours.variant(), keys)) {
          input.read(format, ReadPurpose.LIST, build::add);
          refuseToEmpty(input, location);
          location.save(
              build.finish(
                  count -> budget.plan(ours.variant(), sizing, count, rate), input.exceptions()));
        }
        return OK;
      }
      try (KeySpool spool = new KeySpool(type, keys)) {
        boolean spooled =
            !type.can(Ability.ADD) || !(sizing.hasCapacity() || type.can(Ability.EXACT));
        if (spooled) {
          input.read(format, ReadPurpose.LIST, spool::add);
        }
        long capacity = spooled ? spool.capacity() : sizing.capacity();
        OpenFilter open;
        if (type instanceof FilterType.Native ours) {
          open = start(keys, budget.plan(ours.variant(), sizing, capacity, rate), spool, location);
        } else {
          open = ((ForeignFormat) type).create(capacity, rate, spooled, spool, foreign.blockHash);
        }
        if (!spooled) {
          Add.addAll(input, format, open, false);
        } else if (type.can(Ability.ADD)) {
          spool.addTo(open.addable());
        }
        refuseToEmpty(input, location);
        location.addExceptions(open, input.exceptions());
        overfill.save(open, location, console);
      }
    }
    return OK;
  }

  /** Makes an empty filter, or the whole one if its kind is built once. */
  private static OpenFilter start(
      Keys<byte[]> keys, FilterPlan plan, KeySpool spool, FilterLocation location)
      throws IOException {
    return plan.can(Ability.ADD)
        ? location.create(keys, plan, true)
        : new OpenFilter(Filters.buildFromHashes(keys, plan, spool.hashes()), plan);
  }

  private void buildNgrams(Corpus items, FilterLocation location, Console console)
      throws IOException {
    FilterType type = foreign.type(sizing.kind(kind.named));
    if (like.filter != null || !(type instanceof FilterType.Native ours)) {
      throw new IllegalArgumentException("--ngrams takes no --like or --format");
    } else if (type.can(Ability.EXACT) || type.can(Ability.FORGET)) {
      throw new IllegalArgumentException("a " + type + " cannot hold n-grams; leave out --kind");
    }
    location.requireHolds(type);
    check(type, console);
    Keys<byte[]> keys = seed.applyTo(items.format(), type);
    location.claimNew(target.force);
    try (KeySpool spool = new KeySpool(type, keys)) {
      TestItems.read(items, keys, spool, console);
      refuseToEmpty(items.input(), location);
      boolean adds = type.can(Ability.ADD);
      long capacity = adds && sizing.hasCapacity() ? sizing.capacity() : spool.capacity();
      OpenFilter open =
          start(
              keys, budget.plan(ours.variant(), sizing, capacity, sizing.rate()), spool, location);
      if (adds) {
        spool.addTo(open.addable());
      }
      overfill.save(open, location, console);
    }
  }

  private void buildLike(Input input, FilterLocation location, Console console) throws IOException {
    LikeOption.Model model =
        like.read(
            keyOptions,
            console,
            kind.named,
            sizing.capacity,
            sizing.rate,
            sizing.window,
            budget.memory,
            budget.transmit,
            seed.seed,
            foreign.format);
    location.requireHolds(model.type());
    location.claimNew(target.force);
    OpenFilter open = location.create(model.keys(), model.plan(), true);
    Add.addAll(input, model.format(), open, false);
    refuseToEmpty(input, location);
    location.addExceptions(open, input.exceptions());
    overfill.save(open, location, console);
  }

  /** A failed download gives input with no entry, which must not replace the last good list. */
  private void refuseToEmpty(Input input, FilterLocation location) throws IOException {
    if (!input.hadKeys()
        && !files.equals(List.of("/dev/null"))
        && target.force
        && location.mayHoldKeys()) {
      throw new IOException(
          "the input has no entry, so %s stays as it was; to empty it, give /dev/null as the input"
              .formatted(location));
    }
  }

  private void check(FilterType type, Console console) {
    budget.check(type, kind, sizing, console);
    if (type.can(Ability.FORGET) && !sizing.hasCapacity()) {
      throw new IllegalArgumentException("--kind " + type + " needs --window or -n");
    } else if (type == ForeignFormat.BIP158 && sizing.rate != null) {
      throw new IllegalArgumentException("bip158 has a fixed rate of 1/784931; leave out -p");
    } else if (!type.can(Ability.ADD)) {
      console.warnIfGiven(
          "-n", sizing.capacity, "on a " + type + " filter, which is sized to its input");
    } else if (type.can(Ability.EXACT)) {
      String reason = "on a " + type + ", which is exact and grows as needed";
      console.warnIfGiven("-n", sizing.capacity, reason);
      console.warnIfGiven("-p", sizing.rate, reason);
      console.warnIfGiven("--memory", budget.memory, reason);
      console.warnIfGiven("--seed", seed.seed, reason);
    } else if (type.can(Ability.GROW) && budget.memory != null) {
      console.warn("--memory holds only until a " + type + " filter grows past -n keys");
    }
  }
}
