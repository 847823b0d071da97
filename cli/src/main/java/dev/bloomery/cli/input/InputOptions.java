package dev.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.input.source.Sources;
import dev.bloomery.cli.input.table.TableLayout;
import dev.bloomery.cli.input.table.TableSettings;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.screening.internal.KeyType;
import dev.bloomery.screening.internal.Quote;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that reads rows. */
public final class InputOptions {
  @Option(
      names = "--keys",
      paramLabel = "KEYS",
      description = "What the keys are: " + KeyType.NAMES + ". Default: the filter's, or text.")
  private @Nullable String keys;

  @Option(
      names = "--column",
      paramLabel = "COLUMN",
      description =
          "Read CSV or TSV and take the key from this column: a name, or a number from 1. Repeat"
              + " it for a key of several columns.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--field",
      paramLabel = "PATH",
      description =
          "Read JSON Lines or a JSON document and take the key from this field, such as user.id."
              + " Repeat it for a key of several fields.")
  private List<String> fields = new ArrayList<>();

  @Option(
      names = "--match",
      paramLabel = "REGEX",
      description = "Take each line's key from the first group of this regular expression.")
  private @Nullable String match;

  @Option(
      names = {"-z", "--zero-terminated"},
      description = "Read and write records that end in NUL, not lines.")
  private boolean nul;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "What separates cells. Default: comma, tab, semicolon or |, whichever fits.")
  private @Nullable String delimiter;

  @Option(
      names = "--header",
      negatable = true,
      description =
          "Whether a table has a header. Default: yes, unless columns are given by number and its"
              + " first row looks like data.")
  private @Nullable Boolean header;

  @Option(names = "--no-quotes", description = "Read the quotes in a table as plain text.")
  private boolean noQuotes;

  @Option(
      names = "--backslash-escapes",
      description = "In a table, a backslash escapes a quote, a delimiter, a line end or itself.")
  private boolean backslashes;

  @Option(
      names = "--comments",
      negatable = true,
      description =
          "Whether a table's rows that start with # are skipped. Default: if its header is a"
              + " comment, or they do not fit it.")
  private @Nullable Boolean comments;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The encoding of input that is not UTF-8 and has no byte-order mark.")
  private @Nullable String encoding;

  @Option(
      names = "--skip-invalid",
      description =
          "Count a list's invalid entries, a table's short rows and broken JSON lines instead of"
              + " failing.")
  private boolean skipInvalid;

  /** Returns the value of {@code --keys}, if it was given. */
  public @Nullable String keysName() {
    return keys;
  }

  /** Returns the keys of a filter that does not exist yet, or that does not record them. */
  public KeyFormat newFormat(ReadPurpose use) {
    return KeyFormat.named(
        keys == null ? "text" : keys,
        Math.max(1, Math.max(columns.size(), fields.size())),
        use != ReadPurpose.DEDUPE);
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
    return new Input(
        arguments,
        arguments.isEmpty() && names.isEmpty() ? List.of(Sources.STDIN) : names,
        settings(),
        stdin,
        warnings);
  }

  private InputSettings settings() {
    if ((columns.isEmpty() ? 0 : 1) + (fields.isEmpty() ? 0 : 1) + (match == null ? 0 : 1) > 1) {
      throw new IllegalArgumentException("give only one of --column, --field and --match");
    } else if (nul && !columns.isEmpty()) {
      throw new IllegalArgumentException(
          "-z does not go with --column; a table keeps line ends in quoted cells");
    } else if (fields.contains("")) {
      throw new IllegalArgumentException("--field must be a name, or . for the whole record");
    }
    return new InputSettings(table(), fields, pattern(), nul, charset(), skipInvalid, false);
  }

  private @Nullable Pattern pattern() {
    try {
      return match == null ? null : Pattern.compile(match, Pattern.DOTALL | Pattern.UNIX_LINES);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "--match must be a regular expression, got %s (%s)"
              .formatted(Quote.of(e.getPattern()), e.getDescription()),
          e);
    }
  }

  private TableSettings table() {
    for (String column : columns) {
      if (column.isBlank() || column.matches("0+")) {
        throw new IllegalArgumentException(
            "--column must be a name or a number from 1, got " + Quote.of(column));
      }
      if (Boolean.FALSE.equals(header) && !TableLayout.isNumber(column)) {
        throw new IllegalArgumentException(
            "with --no-header, --column must be a number, got " + Quote.of(column));
      }
    }
    return new TableSettings(columns, delimiterChar(), header, !noQuotes, backslashes, comments);
  }

  private @Nullable Character delimiterChar() {
    if (delimiter == null) {
      return null;
    } else if (delimiter.equals("\\t") || delimiter.equalsIgnoreCase("tab")) {
      return '\t';
    } else if (!delimiter.matches("[\\p{ASCII}&&[^\"\r\n]]")) {
      throw new IllegalArgumentException(
          "--delimiter must be one ASCII character other than a quote, or the word tab, got "
              + Quote.of(delimiter));
    }
    return delimiter.charAt(0);
  }

  private Charset charset() {
    try {
      return encoding == null ? UTF_8 : Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "--encoding must be a name such as ISO-8859-1, windows-1252 or UTF-16LE, got " + encoding,
          e);
    }
  }
}
