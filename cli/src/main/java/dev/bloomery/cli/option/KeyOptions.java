package dev.bloomery.cli.option;

import dev.bloomery.Ability;
import dev.bloomery.Keys;
import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.InputOptions;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterType;
import dev.bloomery.cli.store.ForeignFormat;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.cli.units.Show;
import java.util.List;
import picocli.CommandLine.Mixin;

/** The options of a command that reads keys, and how they combine with a filter's own. */
public final class KeyOptions {
  private static final List<String> FOREIGN_KEYS = List.of("text", "int", "long", "hex");

  @Mixin InputOptions options = new InputOptions();

  /** Returns the keys of a filter that does not record any yet, or ever. */
  public KeyFormat formatFor(FilterType type, ReadPurpose use) {
    KeyFormat longs = KeyFormat.named("long", 1, false);
    KeyFormat format =
        type.can(Ability.EXACT) && options.keysName() == null ? longs : options.newFormat(use);
    if (type.can(Ability.EXACT) && !format.toString().equals("long")) {
      throw new IllegalArgumentException("a " + type + " holds long keys, not " + format + " keys");
    } else if (type instanceof ForeignFormat && !FOREIGN_KEYS.contains(format.toString())) {
      throw new IllegalArgumentException(
          "with --format, --keys must be " + Show.list(FOREIGN_KEYS, "or") + ", got " + format);
    }
    // Spark widens an int to a long before it hashes it.
    boolean spark = type == ForeignFormat.SPARK || type == ForeignFormat.SPARK_V1;
    return spark && format.toString().equals("int") ? longs : format;
  }

  /** Returns the keys of an open filter. */
  public KeyFormat formatOf(OpenFilter open) {
    Keys<byte[]> keys = open.keys();
    return keys == null
        ? formatFor(open.type(), ReadPurpose.LIST)
        : options.storedFormat(keys.id());
  }

  /** Has the input of a foreign filter ask for {@code --keys} where text would be a poor guess. */
  public void requireKnownType(Input input, FormatOptions foreign) {
    if (foreign.format != null && options.keysName() == null) {
      input.refuseNumbersAsText();
    }
  }

  /** Returns the names of all that is read, where {@code -} is standard input. */
  public static List<String> sources(List<String> keys, List<String> files) {
    return keys.isEmpty() && files.isEmpty() ? List.of("-") : files;
  }

  /** Returns the rows of keys given as arguments, and of files. */
  public Input input(List<String> keys, List<String> files, Console console) {
    for (String key : keys) {
      if (key.indexOf('\uFFFD') >= 0) {
        throw new IllegalArgumentException("-k must be UTF-8; give other bytes on standard input");
      }
    }
    return options.keysAndFiles(keys, files, console.in(), console::warn);
  }
}
