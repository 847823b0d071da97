package dev.bloomery.cli.input.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.cli.input.lines.LineScanner;
import dev.bloomery.cli.input.pipeline.ByteSearch;
import dev.bloomery.cli.input.pipeline.Chunker;
import dev.bloomery.cli.input.pipeline.Framing;
import dev.bloomery.cli.input.pipeline.Pipeline;
import dev.bloomery.cli.input.pipeline.Syntax;
import dev.bloomery.cli.input.source.Lookahead;
import dev.bloomery.cli.input.source.Source;
import dev.bloomery.cli.input.source.Sources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Zeek logs and W3C extended logs, whose columns are named by a directive: a line with a leading #.
 * The columns may change further down, where a server was restarted or files were joined, so each
 * run of directives and the rows below it are read as a table of their own.
 *
 * @param otherwise what reads a text that is no such log
 */
record LogSyntax(TableSettings settings, Syntax otherwise) implements Syntax {
  private static final Framing ROWS = new Framing((byte) '\n', false, Framing.TABLE.limit());

  /**
   * The directives at the start of a text, with any empty lines among them.
   *
   * @param length their bytes
   * @param row the line below them, unless the text ends or they go on
   */
  private record Directives(List<String> lines, int length, @Nullable String row) {
    /** Returns them as a header, without the one that closes the log before. */
    byte[] toHeader(String lineEnd) {
      StringBuilder header = new StringBuilder();
      for (String line : lines) {
        if (!line.isEmpty() && !line.startsWith("#close")) {
          header.append(line).append(lineEnd);
        }
      }
      return header.toString().getBytes(UTF_8);
    }
  }

  @Override
  public void read(Source source, Pipeline pipeline) throws IOException {
    Lookahead text = source.text();
    text.hold(1);
    boolean possible = text.held() > 0 && "#\r\n".indexOf(text.bytes()[text.start()]) >= 0;
    Directives directives = possible ? peek(text) : new Directives(List.of(), 0, null);
    LogFields fields = LogFields.of(directives.lines, 1).orElse(null);
    if (fields == null
        || (directives.row != null && !fields.describes(directives.row, settings.columns()))) {
      otherwise.read(source, pipeline);
      return;
    }
    for (long line = 1; text.held() > 0; directives = peek(text)) {
      if (directives.length == 0) {
        throw source.fault(line, ROWS.tooLong());
      }
      LogFields named = LogFields.of(directives.lines, line).orElse(null);
      fields = named == null ? fields : named;
      int[] columns = TableLayout.indexesOf(fields.header(), settings.columns(), source);
      if (named != null && !Boolean.FALSE.equals(settings.header())) {
        boolean crlf = text.bytes()[text.start() + directives.length - 2] == '\r';
        pipeline.header(directives.toHeader(crlf ? "\r\n" : "\n"), named.names());
      }
      text.drop(directives.length);
      line = readRows(source, pipeline, fields, columns, line + directives.lines.size());
    }
  }

  private static long readRows(
      Source source, Pipeline pipeline, LogFields fields, int[] columns, long line)
      throws IOException {
    return new Chunker(
            source,
            pipeline,
            ROWS,
            () -> new LineScanner(ROWS.end(), new LogScanner(fields, columns)))
        .untilLineWith('#')
        .run(line);
  }

  private static Directives peek(Lookahead text) throws IOException {
    List<String> lines = new ArrayList<>();
    int length = 0;
    while (lines.size() < TableSample.MAX_ROWS) {
      int end = endOfLine(text, length);
      if (end < 0) {
        break;
      }
      int from = ByteSearch.afterNuls(text.bytes(), text.start() + length);
      String line = new String(text.bytes(), from, text.start() + end - from, UTF_8);
      line = line.endsWith("\r") ? line.substring(0, line.length() - 1) : line;
      if (!line.isEmpty() && !line.startsWith("#")) {
        return new Directives(lines, length, line);
      }
      lines.add(line);
      length = end + 1;
    }
    return new Directives(lines, length, null);
  }

  /** Reads ahead to the end of the line at a position, and returns -1 if there is none in reach. */
  private static int endOfLine(Lookahead text, int from) throws IOException {
    int end = from;
    do {
      end = ByteSearch.find(text.bytes(), text.start() + end, text.end(), '\n') - text.start();
    } while (end == text.held()
        && end - from < ROWS.limit()
        && (text.more(Sources.SAMPLE_BYTES) || text.endLastLine(ROWS.end())));
    return end < text.held() ? end : -1;
  }
}
