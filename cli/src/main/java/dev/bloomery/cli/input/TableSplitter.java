package dev.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * Cuts a source into the rows of a table. The parser finds the cells and says how many lines a row
 * took; the row itself is then a slice of the buffer, so it goes out exactly as it came in.
 */
final class TableSplitter {
  /** The longest row, with its end, and so the longest cell. */
  static final int MAX_ROW_BYTES = 16 << 20;

  private static final String DELIMITERS = ",\t;|";

  private final Source source;
  private final ReadBuffer buffer;
  private final Batcher batcher;
  private final TableSettings settings;

  // Where the row being parsed starts, in the buffer and in the source.
  private int rowStart;
  private long line = 1;

  TableSplitter(Source source, ReadBuffer buffer, Batcher batcher, TableSettings settings) {
    this.source = source;
    this.buffer = buffer;
    this.batcher = batcher;
    this.settings = settings;
  }

  /** Returns false, with all that was read still in the buffer, if an optional table is none. */
  boolean split() throws IOException {
    List<TableSample> samples = List.of();
    for (int sampled = 0; samples.isEmpty() || !samples.get(0).full(); ) {
      boolean more = fill();
      int end = endOfWholeLines(sampled, more);
      if (end > sampled) {
        sampled = end;
        samples = sample(end);
        TableLayout layout = TableLayout.find(samples, settings).orElse(null);
        if (layout != null) {
          return split(layout);
        }
      }
      if (!more) {
        if (samples.isEmpty() || samples.stream().anyMatch(sample -> sample.rows().isEmpty())) {
          return true;
        }
        break;
      }
    }
    if (settings.optional()) {
      return false;
    }
    throw new InputException(source.name(), TableLayout.describeMiss(samples, settings));
  }

  private int endOfWholeLines(int known, boolean more) {
    byte[] bytes = buffer.bytes();
    // A last CR may be half of a CRLF.
    int end = buffer.length();
    if (more && end > known && bytes[end - 1] == '\r') {
      end--;
    }
    while (end > known && bytes[end - 1] != '\n' && bytes[end - 1] != '\r') {
      end--;
    }
    return end;
  }

  private List<TableSample> sample(int end) throws IOException {
    List<TableSample> samples = new ArrayList<>();
    for (char delimiter : Objects.toString(settings.delimiter(), DELIMITERS).toCharArray()) {
      samples.add(TableSample.of(new Csv(delimiter, settings.quotes()), buffer, end));
    }
    return samples;
  }

  private boolean split(TableLayout layout) throws IOException {
    TableSample.Row first = layout.first();
    if (settings.optional() && first.width() == 1 && !isHeading(first)) {
      return false;
    }
    int[] columns = new int[settings.columns().size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = layout.indexOf(settings.columns().get(i), source);
    }
    if (layout.doubtful()) {
      batcher.doubtfulHeader(first.line());
    }
    rowStart = first.start();
    line = first.line();
    batcher.setText(buffer.bytes());
    try (CSVParser parser = layout.csv().parse(new Feed())) {
      for (CSVRecord row : parser) {
        long nextLine = first.line() + parser.getCurrentLineNumber();
        long lines = nextLine - line;
        int rowEnd = buffer.skipLines(rowStart + (lines == 1 ? leastLength(row) : 0), lines);
        if (layout.hasHeader() && line == first.line()) {
          takeHeader(rowEnd, first.cells());
        } else {
          takeRow(row, rowEnd, columns, first);
        }
        rowStart = rowEnd;
        line = nextLine;
      }
    } catch (UncheckedIOException e) {
      throw explain(e);
    }
    batcher.flush();
    return true;
  }

  /** Returns the bytes that a row's cells and delimiters take at least, which need no searching. */
  private static int leastLength(CSVRecord row) {
    int length = row.size() - 1;
    for (String cell : row.values()) {
      length += cell.length();
    }
    return length;
  }

  /** Tells a table of one column from a plain list, whose first line must not be lost. */
  private boolean isHeading(TableSample.Row row) {
    return row.line() == 1 && !TableLayout.isNumber(settings.columns().get(0));
  }

  private void takeHeader(int rowEnd, List<String> names) {
    ByteArrayOutputStream header = new ByteArrayOutputStream();
    if (source.marked()) {
      // Without its mark, a spreadsheet would misread the output.
      header.writeBytes("\uFEFF".getBytes(UTF_8));
    }
    header.write(buffer.bytes(), rowStart, rowEnd - rowStart);
    batcher.header(
        header.toByteArray(), names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList());
  }

  private void takeRow(CSVRecord row, int rowEnd, int[] columns, TableSample.Row first)
      throws IOException {
    int width = row.size();
    int filled = width;
    while (filled > 0 && row.get(filled - 1).isEmpty()) {
      filled--;
    }
    if (filled == 0) {
      batcher.blank(rowStart, rowEnd, line);
      return;
    }
    byte[][] values = new byte[columns.length][];
    for (int i = 0; i < columns.length; i++) {
      if (columns[i] >= width) {
        batcher.shortRow(rowStart, rowEnd, line, "the row is short: " + compare(width, first));
        return;
      }
      values[i] = Csv.bytesOf(row.get(columns[i]));
    }
    if (filled > first.width() || (width < first.width() && !first.cells().get(width).isEmpty())) {
      batcher.unevenRow(line, () -> compare(width, first));
    }
    batcher.cells(rowStart, rowEnd, values, line);
  }

  private static String compare(int width, TableSample.Row first) {
    return "it has %s cell%s where line %s has %s"
        .formatted(width, width == 1 ? "" : "s", first.line(), first.width());
  }

  private IOException explain(UncheckedIOException e) {
    if (e.getCause() instanceof CSVException) {
      return new InputException(
          source.place(line),
          "a quote is not closed, or text follows a closing quote;"
              + " --no-quotes reads quotes as plain text",
          e);
    }
    return Objects.requireNonNull(e.getCause());
  }

  /** Reads more into the buffer, and returns false if there is no more. */
  private boolean fill() throws IOException {
    if (buffer.length() >= MAX_ROW_BYTES) {
      throw new InputException(
          source.place(line),
          "the row is longer than the limit of %s MiB, or a quote is not closed"
              .formatted(MAX_ROW_BYTES >> 20));
    }
    return buffer.fill(source, MAX_ROW_BYTES) || buffer.endLastLine((byte) '\n');
  }

  /** The buffer as characters. It hands over the finished rows before it reads, which may wait. */
  private final class Feed extends Reader {
    private int position = rowStart;

    @Override
    public int read(char[] chars, int offset, int length) throws IOException {
      while (position == buffer.length()) {
        batcher.flush();
        buffer.discard(rowStart);
        position -= rowStart;
        rowStart = 0;
        if (!fill()) {
          return -1;
        }
        batcher.setText(buffer.bytes());
      }
      int count = Math.min(length, buffer.length() - position);
      new String(buffer.bytes(), position, count, ISO_8859_1).getChars(0, count, chars, offset);
      position += count;
      return count;
    }

    @Override
    public void close() {}
  }
}
