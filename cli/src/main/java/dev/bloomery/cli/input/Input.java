package dev.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Filter;
import dev.bloomery.cli.keys.KeyFormat;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;

/** The rows that a command was given. */
public final class Input {
  private final List<String> arguments;
  private final List<String> names;
  private final boolean skipInvalid;
  private final InputStream stdin;
  private final Consumer<String> warnings;

  Input(
      List<String> arguments,
      List<String> names,
      boolean skipInvalid,
      InputStream stdin,
      Consumer<String> warnings) {
    this.arguments = arguments;
    this.names = names;
    this.skipInvalid = skipInvalid;
    this.stdin = stdin;
    this.warnings = warnings;
  }

  /** Reads all rows, for a command that prints none. */
  public void read(KeyFormat format, Use use, Batch.Consumer consumer) throws IOException {
    read(format, use, consumer, () -> {});
  }

  /** Reads all rows, and flushes {@code idle} whenever it is about to wait for more. */
  public void read(KeyFormat format, Use use, Batch.Consumer consumer, Flushable idle)
      throws IOException {
    Batcher batcher = new Batcher(format, use, skipInvalid, consumer);
    LineSplitter lines = new LineSplitter(batcher);
    for (String argument : arguments) {
      batcher.startSource("-k", UTF_8);
      lines.split("-k", new ByteArrayInputStream(argument.getBytes(UTF_8)));
    }
    for (String name : names) {
      batcher.startSource(name, UTF_8);
      try (InputStream in = name.equals("-") ? stdin : new FileInputStream(name)) {
        lines.split(name, in);
      }
      idle.flush();
    }
    batcher.warning().ifPresent(warnings);
  }

  /** Writes the rows that match a filter, or those that do not, and returns their number. */
  public long check(
      KeyFormat format, Filter<byte[]> filter, boolean invert, ExactOptions exact, OutputStream out)
      throws IOException {
    long[] selected = {0};
    read(format, Use.CHECK, b -> selected[0] += b.write(b.matches(filter), !invert, out), out);
    return selected[0];
  }
}
