package dev.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Filter;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.cli.input.pipeline.BadRecordException;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.BatchBuilder;
import dev.bloomery.cli.input.pipeline.ByteSearch;
import dev.bloomery.cli.input.pipeline.Pipeline;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.input.pipeline.RowSink;
import dev.bloomery.cli.input.source.InputException;
import dev.bloomery.cli.input.source.Lookahead;
import dev.bloomery.cli.input.source.Source;
import dev.bloomery.cli.input.source.Sources;
import dev.bloomery.cli.input.table.CellReader;
import dev.bloomery.cli.keys.BlocklistState;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.screening.ListSet;
import dev.bloomery.screening.internal.KeyList;
import dev.bloomery.screening.internal.Quote;
import java.io.File;
import java.io.FileInputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that a command was given. */
public final class Input {
  private static final Flushable NO_OUTPUT = () -> {};
  private static final int GUESS_BYTES = 16 << 10;

  private final List<String> arguments;
  private final List<String> names;
  private final InputSettings settings;
  private final InputStream stdin;
  private final Consumer<String> warnings;

  /** Whether the warnings of ignored options have been given. */
  private boolean warned;

  private boolean refusesNumbers;
  private boolean hadKeys;
  private @Nullable Supplier<Metadata> storedMetadata;
  private List<String> exceptions = List.of();

  Input(
      List<String> arguments,
      List<String> names,
      InputSettings settings,
      InputStream stdin,
      Consumer<String> warnings) {
    this.arguments = arguments;
    this.names = names;
    this.settings = settings;
    this.stdin = stdin;
    this.warnings = warnings;
  }

  /** Returns the names of the files, with {@code -} for standard input. */
  public List<String> names() {
    return names;
  }

  /** Returns whether keys come from the fields of JSON. */
  public boolean isJson() {
    return !settings.fields().isEmpty();
  }

  /** Returns whether keys come from the columns of a table. */
  public boolean isTable() {
    return settings.isTable();
  }

  /** Returns the rows of some of the files. */
  public Input only(List<String> files) {
    return new Input(List.of(), files, settings, stdin, warnings);
  }

  /** Returns whether any key has been read. */
  public boolean hadKeys() {
    return hadKeys;
  }

  /** Returns the exceptions of the blocklists that have been read, for the filter's metadata. */
  public List<String> exceptions() {
    return exceptions;
  }

  /** Has reading go by the exceptions that a filter holds, if it is a blocklist. */
  public void useExceptionsOf(Filter<byte[]> filter) {
    if (filter instanceof NativeFilter<byte[]> ours) {
      storedMetadata = ours::metadata;
    }
  }

  /** Has reading fail if the first keys are all numbers or hashes, whose type must be given. */
  public void refuseNumbersAsText() {
    refusesNumbers = true;
  }

  /** Guesses the number of rows, from the sizes of the files and the first lines of the first. */
  public long guessRows() throws IOException {
    long bytes = 0;
    double linesPerByte = 0;
    for (String name : names) {
      Sources.requireReadable(name);
      if (Sources.isFile(name)) {
        bytes += new File(name).length();
        linesPerByte = linesPerByte > 0 ? linesPerByte : linesPerByte(name);
      }
    }
    return (long) (bytes * linesPerByte);
  }

  /** Reads all rows, for a command that prints none. */
  public void read(KeyFormat format, ReadPurpose use, Batch.Consumer consumer) throws IOException {
    read(format, use, consumer, NO_OUTPUT, false);
  }

  /** Reads all rows, and flushes {@code idle} whenever it is about to wait for more. */
  public void read(KeyFormat format, ReadPurpose use, Batch.Consumer consumer, Flushable idle)
      throws IOException {
    read(format, use, consumer, idle, use != ReadPurpose.LIST);
  }

  /** Gives the destination the rows, each with whether it matches a filter. */
  public void check(KeyFormat format, Filter<byte[]> filter, ExactOptions exact, RowSink out)
      throws IOException {
    useExceptionsOf(filter);
    if (!exact.lists.isEmpty()) {
      Input list = listOf(exact);
      list.requireUsable(format);
      warnOfIgnoredOptions(format, ReadPurpose.CHECK, list.settings);
      new ExactCheck(format, filter).run(this, list, out);
    } else if (!exact.columns.isEmpty() || !exact.fields.isEmpty()) {
      String option = exact.fields.isEmpty() ? "--exact-column" : "--exact-field";
      throw new IllegalArgumentException(option + " needs --exact LIST");
    } else {
      read(format, ReadPurpose.CHECK, batch -> out.write(batch, batch.matches(filter)), out);
    }
  }

  /** Returns the same rows, for a pass whose warnings another will give. */
  public Input quietly() {
    return new Input(arguments, names, settings, stdin, warning -> {});
  }

  private void read(
      KeyFormat format,
      ReadPurpose use,
      Batch.Consumer consumer,
      Flushable idle,
      boolean printsRows)
      throws IOException {
    requireUsable(format);
    warnOfIgnoredOptions(format, use, null);
    Batch.Consumer inspecting =
        batch -> {
          inspect(batch);
          consumer.accept(batch);
        };
    BlocklistRule rule = format.schema().blocklist();
    BlocklistState blocklist =
        rule == null
            ? null
            : BlocklistState.of(rule, Objects.requireNonNullElse(storedMetadata, Metadata::new));
    Pipeline pipeline =
        new Pipeline(format, use, settings.skipInvalid(), blocklist, inspecting, idle);
    try {
      for (String argument : arguments) {
        readArgument(argument, pipeline);
      }
      if (!names.isEmpty()) {
        new Sources(settings.encoding(), settings.nul(), source -> read(source, pipeline))
            .read(names, stdin, pipeline, printsRows);
      }
    } finally {
      pipeline.rethrow();
    }
    pipeline.sendLateEntries();
    pipeline.problems().report(warnings, storedMetadata != null);
    ListSet lists = pipeline.lists();
    exceptions = lists == null ? List.of() : lists.exceptions();
  }

  private void inspect(Batch batch) {
    if (hadKeys || batch.keys().isEmpty() || !batch.hasText()) {
      return;
    }
    hadKeys = true;
    if (refusesNumbers && areNumbersOrHashes(batch.keys())) {
      throw new IllegalArgumentException(
          batch.placeOfKey(0)
              + ": the keys are numbers or hashes, and the filter's format does not say how they"
              + " are stored; give --keys long, int, hex or text");
    }
  }

  /** The first key does not count, since it may be a title. */
  private static boolean areNumbersOrHashes(KeyList keys) {
    Pattern number = Pattern.compile("\\s*([+-]?\\d+|(0[xX])?\\p{XDigit}{16,}(:\\d+)?)\\s*");
    return keys.stream()
        .skip(keys.size() > 1 ? 1 : 0)
        .allMatch(key -> number.matcher(new String(key, UTF_8)).matches());
  }

  private void read(Source source, Pipeline pipeline) throws IOException {
    new IgnoredOptions(settings, warnings).report(source);
    pipeline.open(source.origin());
    settings.syntax(source.text(), warnings).read(source, pipeline);
    pipeline.problems().endFile(source.origin());
  }

  /** Takes a key that was given as an argument. It is never skipped, not even if it is empty. */
  private void readArgument(String argument, Pipeline pipeline) throws IOException {
    byte[] value = argument.getBytes(UTF_8);
    byte[] row = Arrays.copyOf(value, value.length + Lookahead.SLACK);
    row[value.length] = '\n';
    BatchBuilder rows = pipeline.start(row);
    try {
      if (pipeline.format().width() == 1) {
        rows.value(0, row, 0, value.length);
      } else {
        giveCells(argument, row, value.length + 1, pipeline.format(), rows);
      }
      row[value.length] = (byte) (settings.nul() ? 0 : '\n');
      rows.endRow(0, value.length + 1);
    } catch (BadRecordException e) {
      rows.fail(e);
    }
    pipeline.deliver(rows, 0);
  }

  private void giveCells(
      String argument, byte[] row, int length, KeyFormat format, BatchBuilder rows)
      throws BadRecordException {
    char delimiter = Objects.requireNonNullElse(settings.table().delimiter(), ',');
    CellReader cells = new CellReader(settings.table().dialect(delimiter), format.width());
    if (cells.read(row, 0, length) < 0 || cells.width() != format.width()) {
      throw new IllegalArgumentException(
          "the filter's keys (%s) need -k with %s values separated by '%s', got %s"
              .formatted(format, format.width(), delimiter, Quote.of(argument)));
    }
    cells.give(row, IntStream.range(0, format.width()).toArray(), rows);
  }

  private double linesPerByte(String name) throws IOException {
    try (InputStream in = new FileInputStream(name)) {
      byte[] head = in.readNBytes(GUESS_BYTES);
      byte end = (byte) (settings.nul() ? 0 : '\n');
      return ByteSearch.findAll(head, 0, head.length, end, new int[head.length + 1])
          / (head.length + 1.0);
    }
  }

  private Input listOf(ExactOptions exact) {
    if (names.contains(Sources.STDIN) && exact.lists.contains(Sources.STDIN)) {
      throw new IllegalArgumentException("the input and --exact cannot both be standard input");
    }
    Input list = new Input(List.of(), exact.lists, settings.forList(exact), stdin, warnings);
    list.warned = true;
    return list;
  }

  private void warnOfIgnoredOptions(
      KeyFormat format, ReadPurpose use, @Nullable InputSettings list) {
    if (!warned) {
      warned = true;
      new IgnoredOptions(settings, warnings).report(format, use, !names.isEmpty(), list);
    }
  }

  /** Fails now on what would otherwise fail after some of the work was done. */
  private void requireUsable(KeyFormat format) throws InputException {
    if (!names.isEmpty() && settings.width() != format.width()) {
      String option = settings.fields().isEmpty() ? "--column" : "--field";
      int given = settings.table().columns().size() + settings.fields().size();
      throw new IllegalArgumentException(
          "the filter's keys (%s) have %s column%s, but %s %s %s given"
              .formatted(
                  format,
                  format.width(),
                  format.width() == 1 ? "" : "s",
                  given,
                  option,
                  given == 1 ? "was" : "options were"));
    }
    for (String name : names) {
      Sources.requireReadable(name);
    }
  }
}
