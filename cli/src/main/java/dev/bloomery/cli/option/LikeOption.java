package dev.bloomery.cli.option;

import dev.bloomery.Ability;
import dev.bloomery.Keys;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.FilterType;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.internal.home.FilterHome.Access;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that makes a filter which merges with a stored one. */
public final class LikeOption {
  /** All that a new filter takes from the stored one. */
  public record Model(FilterType type, FilterPlan plan, Keys<byte[]> keys, KeyFormat format) {}

  @Option(
      names = "--like",
      paramLabel = "FILTER",
      description =
          "Take the kind, size, layout, key type and seed from this filter, so that the two merge.")
  public @Nullable String filter;

  /** Reads the stored filter, and refuses the values of other options that would decide too. */
  public Model read(KeyOptions keyOptions, Console console, @Nullable Object... rivals)
      throws IOException {
    if (Arrays.stream(rivals).anyMatch(Objects::nonNull)) {
      throw new IllegalArgumentException(
          "--like decides the kind, size and seed; leave out the options that do so too");
    }
    try (FilterLocation location = new FilterLocation(Objects.requireNonNull(filter), console)) {
      OpenFilter open = location.open(Access.UNVERIFIED);
      open.type().require(Ability.ADD);
      return new Model(open.type(), open.plan(), open.ours().keys(), keyOptions.formatOf(open));
    }
  }
}
