package dev.bloomery.cli.command;

import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.cli.store.Ability;
import dev.bloomery.cli.store.Design;
import dev.bloomery.cli.store.Format;
import dev.bloomery.cli.store.Kind;
import dev.bloomery.cli.store.Size;
import dev.bloomery.compressed.Transmission;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose the rate by the bytes that can be spared. */
final class BudgetOptions {
  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = Converters.Bytes.class,
      description = "Instead of -p, take the lowest rate that fits in this memory: 64MB, 2GiB.")
  @Nullable Long memory;

  @Option(
      names = "--transmit",
      paramLabel = "SIZE",
      converter = Converters.Bytes.class,
      description =
          "Instead of -p, take the lowest rate whose filter packs into this size. It takes up to"
              + " four times that in memory, or --memory.")
  @Nullable Long transmit;

  /** Refuses a budget that contradicts the other options. */
  void check(Design design, SizeOptions sizing) {
    if (memory == null && transmit == null) {
      return;
    }
    String option = transmit == null ? "--memory" : "--transmit";
    if (sizing.rate != null) {
      throw new IllegalArgumentException(option + " decides the rate; leave out -p");
    } else if (design instanceof Format) {
      throw new IllegalArgumentException(option + " is for our own kinds; with --format, give -p");
    } else if (transmit != null) {
      Ability.PACK.require(design);
    }
  }

  /** Returns the size that makes the most of the budget, if there is one. */
  Size fit(Design design, Size size) {
    if (transmit != null) {
      BloomPlan plan =
          memory == null
              ? Transmission.plan(size.capacity(), transmit)
              : Transmission.plan(size.capacity(), transmit, memory);
      return new Size(plan.capacity(), plan.rate(), null, plan);
    }
    return memory != null && design instanceof Kind kind ? kind.within(size, memory) : size;
  }
}
