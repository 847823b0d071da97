package dev.bloomery.cli.option;

import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.cli.store.Overfill;
import dev.bloomery.cli.store.Warnings;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The option that lets a filter take more keys than it can answer for. */
public final class OverfillOption {
  @Option(
      names = "--overfill",
      description = "Go on although the filter ends up past twice its rate, and past 1e-6.")
  public boolean allowed;

  /**
   * Saves a filter that has taken keys on the heap or in a draft, unless they were far too many.
   */
  public void save(OpenFilter open, FilterLocation location, Console console) throws IOException {
    Optional<String> warning = check(open, location);
    location.save(open.storable());
    warning.ifPresent(console::warn);
  }

  /**
   * Refuses a filter that is far over its capacity, and returns the warning for one that is over.
   */
  public Optional<String> check(OpenFilter open, FilterLocation location) throws IOException {
    Optional<String> warning = Warnings.overCapacity(open);
    if (warning.isPresent() && !allowed) {
      Overfill.refuse(open, location);
    }
    return warning;
  }
}
