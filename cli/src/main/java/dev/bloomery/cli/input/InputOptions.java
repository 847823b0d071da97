package dev.bloomery.cli.input;

import dev.bloomery.cli.keys.KeyFormat;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that reads rows. */
public final class InputOptions {
  @Option(
      names = "--keys",
      paramLabel = "KEYS",
      description = "What the keys are: " + KeyFormat.NAMES + ". Default: the filter's, or text.")
  private @Nullable String keys;

  @Option(names = "--skip-invalid", description = "Skip and count a list's invalid entries.")
  private boolean skipInvalid;

  /** Returns the value of {@code --keys}, if it was given. */
  public @Nullable String keysName() {
    return keys;
  }

  /** Returns the keys of a filter that does not exist yet, or that does not record them. */
  public KeyFormat newFormat(Use use) {
    return KeyFormat.named(keys == null ? "text" : keys, 1, use != Use.DEDUPE);
  }

  /** Returns the keys of a stored filter, refusing a {@code --keys} that names others. */
  public KeyFormat storedFormat(String keysId) {
    return KeyFormat.stored(keysId, keys);
  }

  /** Returns the rows of these files. No name, or {@code -}, is standard input. */
  public Input files(List<String> names, InputStream stdin, Consumer<String> warnings) {
    return keysAndFiles(List.of(), names, stdin, warnings);
  }

  /** Returns the keys given as arguments, each as a row, and then the rows of the named files. */
  public Input keysAndFiles(
      List<String> arguments, List<String> names, InputStream stdin, Consumer<String> warnings) {
    boolean nothing = arguments.isEmpty() && names.isEmpty();
    return new Input(arguments, nothing ? List.of("-") : names, skipInvalid, stdin, warnings);
  }
}
