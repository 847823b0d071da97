package dev.bloomery.cli.input.table;

import dev.bloomery.cli.input.pipeline.Chunker;
import dev.bloomery.cli.input.pipeline.Framing;
import dev.bloomery.cli.input.pipeline.Pipeline;
import dev.bloomery.cli.input.pipeline.Syntax;
import dev.bloomery.cli.input.source.Lookahead;
import dev.bloomery.cli.input.source.Source;
import dev.bloomery.cli.input.source.Sources;
import dev.bloomery.cli.input.table.TableLayout.Comments;
import dev.bloomery.cli.input.table.TableSample.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * CSV and its relatives. The first rows show where the table starts and how it is written.
 *
 * @param otherwise what reads a text that is no such table, if that is no error
 */
public record TableSyntax(TableSettings settings, @Nullable Syntax otherwise) implements Syntax {
  private static final String DELIMITERS = ",\t;|";

  @Override
  public void read(Source source, Pipeline pipeline) throws IOException {
    new LogSyntax(settings, this::readTable).read(source, pipeline);
  }

  private void readTable(Source source, Pipeline pipeline) throws IOException {
    Lookahead text = source.text();
    List<TableSample> samples = List.of();
    TableLayout layout = null;
    boolean more = true;
    for (int sampled = 0; ; more = readMore(source)) {
      int whole = wholeLines(text, sampled);
      if (whole > sampled) {
        sampled = whole;
        samples = sample(text, whole);
        layout = TableLayout.find(samples, settings).orElse(null);
      }
      boolean full = !samples.isEmpty() && samples.get(0).full();
      if (!more || full || (layout != null && isSettled(layout, samples, source))) {
        break;
      }
    }
    boolean empty = !more && (samples.isEmpty() || samples.stream().anyMatch(TableSample::isEmpty));
    if (layout != null && (otherwise == null || !isPlainList(layout.first()))) {
      read(source, pipeline, layout);
    } else if (otherwise != null) {
      otherwise.read(source, pipeline);
    } else if (!empty) {
      throw source.fault(0, TableLayout.describeMiss(samples, settings));
    }
  }

  /** A slow pipe must not wait for more rows, but a decoder's pauses are only its own. */
  private boolean isSettled(TableLayout layout, List<TableSample> samples, Source source) {
    Row first = layout.first();
    boolean hasRows = samples.get(0).rows().stream().anyMatch(row -> row.start() >= first.end());
    boolean ample = (settings.hasName() && hasRows) || source.text().held() >= Sources.SAMPLE_BYTES;
    return !first.broken() && (ample || !source.isPacked());
  }

  /** Tells a plain list, whose first line must not be lost, from a table of one column. */
  private boolean isPlainList(Row first) {
    return first.width() == 1 && !(first.line() == 1 && settings.hasName());
  }

  private static boolean readMore(Source source) throws IOException {
    if (source.text().held() >= Framing.TABLE.limit()) {
      throw source.fault(1, Framing.TABLE.tooLong());
    }
    return source.text().more(Sources.SAMPLE_BYTES) || source.text().endLastLine((byte) '\n');
  }

  private static int wholeLines(Lookahead text, int known) {
    int count = text.held();
    if (count > known && text.bytes()[text.end() - 1] == '\r') {
      // It may be half of a CRLF.
      count--;
    }
    while (count > known && !Framing.TABLE.isEnd(text.bytes()[text.start() + count - 1])) {
      count--;
    }
    return count;
  }

  private List<TableSample> sample(Lookahead text, int length) {
    List<TableSample> samples = new ArrayList<>();
    for (char delimiter : Objects.toString(settings.delimiter(), DELIMITERS).toCharArray()) {
      samples.add(TableSample.of(settings.dialect(delimiter), text, length));
    }
    return samples;
  }

  private void read(Source source, Pipeline pipeline, TableLayout layout) throws IOException {
    Row first = layout.first();
    int[] columns = TableLayout.indexesOf(first, settings.columns(), source);
    Row stray = new TitleRows(layout, settings, columns[0]).firstDoubt().orElse(null);
    if (stray != null) {
      throw source.fault(
          stray.line(),
          ("this could be a title or a row of the table, whose header seems to be line %s; put the"
                  + " header first, or give the column's number with --no-header%s")
              .formatted(
                  first.line(),
                  stray.isComment() ? "; --comments skips rows with a leading #" : ""));
    }
    source.text().drop(first.start());
    boolean header =
        layout.hasHeader()
            && !first.broken()
            && new TableHeader(source, pipeline, layout, columns).take();
    if (header) {
      source.text().drop(first.end() - first.start());
    }
    // A commented header that turns out to be data says nothing about the rows below it.
    Comments comments = header ? layout.comments(settings) : layout.headless().comments(settings);
    new Chunker(source, pipeline, Framing.TABLE, () -> new TableScanner(layout, comments, columns))
        .run(first.line() + (header ? first.lines() : 0));
  }
}
