package dev.bloomery.cli.option;

import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.FilterType;
import dev.bloomery.cli.store.ForeignFormat;
import dev.bloomery.filters.FilterVariant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say whose file a filter is. */
public final class FormatOptions {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      converter = Converters.Format.class,
      description =
          "The filter is another system's file: ${COMPLETION-CANDIDATES}. These do not record"
              + " their keys, so numbers and hashes need --keys int, long, hex or text.")
  public @Nullable ForeignFormat format;

  @Option(
      names = "--block-hash",
      paramLabel = "HEX",
      description = "The hash of a bip158 filter's block, as it is displayed.")
  public @Nullable String blockHash;

  /** Returns the type of a new filter, given the kind that was asked for. */
  public FilterType type(@Nullable FilterVariant kind) {
    if (format != null && kind != null) {
      throw new IllegalArgumentException("--format decides the kind of filter; leave out --kind");
    }
    return format != null
        ? format
        : new FilterType.Native(kind == null ? KindOption.usual() : kind);
  }

  /** Returns the location that a FILTER argument names. */
  public FilterLocation location(String name, Console console) {
    return new FilterLocation(name, format, blockHash, console);
  }

  /** Returns the location for a command that asks about no key, and so needs no block hash. */
  public FilterLocation locationToInspect(String name, Console console) {
    if (format != ForeignFormat.BIP158) {
      return location(name, console);
    }
    console.warnIfGiven("--block-hash", blockHash, "where no key is looked up");
    return new FilterLocation(
        name, format, blockHash == null ? "0".repeat(64) : blockHash, console);
  }
}
