package dev.bloomery.cli.dedupe;

import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.output.Output;
import dev.bloomery.cli.output.RowRouter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.commons.io.output.CountingOutputStream;
import org.jspecify.annotations.Nullable;

/** The rows of a batch on their way out, for a caller that must know which got there. */
final class TrackedWrite {
  private final Batch batch;
  private final boolean[] isNew;
  private final RowRouter out;
  private final @Nullable Output sole;
  private final long start;
  private boolean complete;

  /** The selection must be one that flushes each batch. */
  TrackedWrite(Batch batch, boolean[] isNew, RowRouter out) {
    this.batch = batch;
    this.isNew = isNew;
    this.out = out;
    this.sole = out.soleOutput();
    this.start = sole == null ? 0 : sole.delivered();
  }

  /** Returns which rows must not be lost: the new ones, or the repeats if only they are written. */
  static boolean owedAnswer(RowRouter out) {
    return out.takes(true);
  }

  void send() throws IOException {
    out.write(batch, isNew);
    complete = true;
  }

  /** Returns the first row that may not have got out whole, or else the number of rows. */
  int reached() throws IOException {
    if (complete || sole == null) {
      return complete ? batch.size() : 0;
    }
    CountingOutputStream bytes = new CountingOutputStream(OutputStream.nullOutputStream());
    batch.writeHeader(bytes);
    for (int row = 0; row < batch.size(); row++) {
      if (isNew[row] == out.wanted()) {
        batch.writeRow(row, bytes);
        if (bytes.getByteCount() > sole.delivered() - start) {
          return row;
        }
      }
    }
    return batch.size();
  }

  /** Returns the text of the rows that must not be lost, from one row on. */
  byte[] owedFrom(int row) throws IOException {
    boolean owed = owedAnswer(out);
    boolean[] answers = Arrays.copyOf(isNew, batch.size());
    Arrays.fill(answers, 0, row, !owed);
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    batch.writeRows(answers, owed, lines);
    return lines.toByteArray();
  }
}
