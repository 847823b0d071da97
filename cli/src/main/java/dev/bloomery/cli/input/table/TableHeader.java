package dev.bloomery.cli.input.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.cli.input.pipeline.BadRecordException;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.BatchBuilder;
import dev.bloomery.cli.input.pipeline.Pipeline;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.input.source.Source;
import dev.bloomery.cli.input.table.TableLayout.Comments;
import dev.bloomery.cli.input.table.TableSample.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Sends a table's header down the pipeline. One that was only guessed may be data, so its key is
 * stored, looked up, counted or remembered as any row's is.
 */
final class TableHeader {
  /** What the column of a key is most often called. */
  private static final Pattern USUAL_HEADING =
      Pattern.compile(
          "(?i)(.*[ _])?(id|key|(user|host)?name|user|e-?mail|address|url|domain|host|ip|hash|uuid)");

  private final Source source;
  private final Pipeline pipeline;
  private final TableLayout layout;
  private final int[] columns;
  private final Row row;
  private final String keyCell;

  TableHeader(Source source, Pipeline pipeline, TableLayout layout, int[] columns) {
    this.source = source;
    this.pipeline = pipeline;
    this.layout = layout;
    this.columns = columns;
    this.row = layout.first();
    this.keyCell = row.cells().get(columns[0]);
  }

  /** Returns false if the row is to be read as data after all. */
  boolean take() throws IOException {
    List<byte[]> keys = layout.guessed() ? readKeys() : List.of();
    if (keys.isEmpty()) {
      send(true);
      return true;
    }
    boolean usual = USUAL_HEADING.matcher(keyCell).matches();
    boolean header =
        switch (pipeline.use()) {
          case LIST -> true;
          case CHECK -> !isListed(keys);
          case COUNT -> usual;
          case DEDUPE -> usual || !layout.doubtful() || pipeline.problems().repeats(row.cells());
        };
    send(header);
    if (pipeline.use() == ReadPurpose.LIST) {
      // In a blocklist, a bare word would cover a top-level domain.
      boolean tooBroad = pipeline.format().probes() > 1 && !keyCell.matches(".*[.:].*");
      // A heading too many is one false positive, where an entry too few is a false negative.
      if (!tooBroad && (layout.doubtful() || !usual)) {
        sendUnseen(keys);
      }
    } else if (!header) {
      pipeline.problems().headerAsData(source.origin().place(row.line()));
    } else if (layout.doubtful()) {
      pipeline.problems().doubtfulHeader(source.origin().place(row.line()));
    }
    if (header && pipeline.use() == ReadPurpose.DEDUPE) {
      sendUnseen(keys);
    }
    return header;
  }

  /** Sends the header, or for a row that is data only what goes before it. */
  private void send(boolean header) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    if (source.mark() != null) {
      // Without its mark, a spreadsheet would misread the output.
      bytes.writeBytes("\uFEFF".getBytes(UTF_8));
    }
    if (header) {
      bytes.write(source.text().bytes(), source.text().start(), row.end() - row.start());
    } else if (pipeline.use() == ReadPurpose.COUNT) {
      return;
    }
    // In what may be data, letter case tells two rows apart.
    List<String> names =
        layout.doubtful()
            ? row.cells()
            : row.cells().stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    pipeline.header(bytes.toByteArray(), names);
  }

  /** Reads the row's key, of which a blocklist makes several; there is none if it is not valid. */
  private List<byte[]> readKeys() {
    byte[] text = source.text().bytes();
    int start = source.text().start();
    BatchBuilder rows = pipeline.start(text);
    try {
      new TableScanner(layout, Comments.NONE, columns)
          .scan(text, start, start + row.end() - row.start(), rows);
      return List.copyOf(rows.batch().keys());
    } catch (BadRecordException surelyAHeader) {
      return List.of();
    }
  }

  /** Has the check look the key up without a row to print, and reads the answers that it leaves. */
  private boolean isListed(List<byte[]> keys) throws IOException {
    Batch batch = batchOf(keys);
    pipeline.send(batch, row.line());
    boolean listed = false;
    for (int key = 0; key < keys.size(); key++) {
      listed |= batch.keyAnswers()[key];
    }
    return listed;
  }

  /** Sends the keys with a row of no bytes, so that nothing more is printed. */
  private void sendUnseen(List<byte[]> keys) throws IOException {
    Batch batch = batchOf(keys);
    batch.addRow(0, 0, 0);
    if (pipeline.use() == ReadPurpose.LIST) {
      // This tells an exact check that the filter need not have them.
      batch.setHeader(new byte[0], true);
    }
    pipeline.send(batch, row.line());
  }

  private Batch batchOf(List<byte[]> keys) {
    Batch batch = pipeline.start(new byte[0]).batch();
    keys.forEach(key -> batch.keys().append(key, 0, key.length));
    return batch;
  }
}
