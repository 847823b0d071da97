package dev.bloomery.cli.output;

import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.RowSink;
import dev.bloomery.cli.input.source.Compression;
import dev.bloomery.cli.input.source.Origin;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sends the selected rows to standard output or to a file for each input, and the others to their
 * file if they have one. No file is touched before there is a row, or its input has ended well.
 */
public final class RowRouter implements RowSink, Closeable {
  /**
   * Where rows go.
   *
   * @param stdout standard output, or null if rows are only counted there
   * @param folder where each input has a file of its name, instead of standard output
   * @param others the file for the rows that are not selected
   * @param durable whether each batch must be out before the next is taken
   */
  public record Targets(
      @Nullable Output stdout, @Nullable Path folder, @Nullable Path others, boolean durable) {

    /** Returns the file in a folder for the rows of an input. */
    public static Path fileOf(Path folder, String input) {
      return folder.resolve(Path.of(input).getFileName());
    }
  }

  private final boolean wanted;
  private final Targets targets;
  private @Nullable OutputStream selectedRows;
  private @Nullable OutputStream otherRows;
  private volatile @Nullable RowFile shard;
  private volatile @Nullable RowFile othersFile;
  private String input = "";
  private long selected;

  /** Selects the rows that have this answer. */
  public RowRouter(boolean wanted, Targets targets) {
    this.wanted = wanted;
    this.targets = targets;
    if (targets.stdout != null && targets.folder == null) {
      selectedRows = buffered(targets.stdout);
    }
  }

  /** Returns the answer of the rows that are selected. */
  public boolean wanted() {
    return wanted;
  }

  /** Returns the number of rows selected so far. */
  public long selected() {
    return selected;
  }

  /** Returns standard output, if all rows that are written go there. */
  public @Nullable Output soleOutput() {
    return targets.folder == null && targets.others == null ? targets.stdout : null;
  }

  @Override
  public boolean takes(boolean answer) {
    return answer == wanted || targets.others != null;
  }

  @Override
  public void write(Batch batch, boolean[] answers) throws IOException {
    follow(batch.origin());
    if (batch.hasText()) {
      openFiles();
    }
    if (otherRows != null) {
      batch.write(answers, !wanted, otherRows);
    }
    try {
      writeSelected(batch, answers);
    } catch (Output.ReaderGoneException gone) {
      throw explain(gone);
    }
    if (targets.durable) {
      flush();
    }
  }

  /**
   * Writes lines that have an answer and belong to no batch, among the rows of the input at hand.
   */
  public void writeLines(byte[] lines, boolean answer) throws IOException {
    openFiles();
    try {
      Objects.requireNonNull(answer == wanted ? selectedRows : otherRows).write(lines);
    } catch (Output.ReaderGoneException gone) {
      throw explain(gone);
    }
    flush();
  }

  /** Says that all input was read, so that a file which got no row is emptied too. */
  public void finish() throws IOException {
    openFiles();
  }

  /**
   * Returns whether the rows with an answer go to a reader that may leave before it has read them.
   */
  public boolean isPiped(boolean answer) throws IOException {
    return answer == wanted
        && targets.folder == null
        && targets.stdout != null
        && targets.stdout.hasReader();
  }

  private void writeSelected(Batch batch, boolean[] answers) throws IOException {
    if (selectedRows == null) {
      selected += batch.count(answers, wanted);
    } else if (targets.folder == null) {
      selected += batch.write(answers, wanted, selectedRows);
    } else {
      batch.writeAnyHeader(selectedRows);
      selected += batch.writeRows(answers, wanted, selectedRows);
    }
  }

  @Override
  public void flush() throws IOException {
    if (otherRows != null) {
      otherRows.flush();
    }
    try {
      if (selectedRows != null) {
        selectedRows.flush();
      }
    } catch (Output.ReaderGoneException gone) {
      throw explain(gone);
    }
  }

  /** A reader that has had enough ends the command, which then must not pass for a whole run. */
  private IOException explain(Output.ReaderGoneException gone) {
    if (targets.others != null) {
      gone.addSuppressed(
          new IOException(targets.others + " may lack lines, as standard output's reader left"));
    }
    return gone;
  }

  /** Makes a write that is waiting for a reader fail, and all later ones. Any thread may. */
  public void abandon() throws IOException {
    if (targets.stdout != null) {
      targets.stdout.abandon();
    }
    for (RowFile file : new RowFile[] {shard, othersFile}) {
      if (file != null) {
        file.abandon();
      }
    }
  }

  @Override
  public void close() throws IOException {
    try (RowFile file = othersFile;
        OutputStream rows = targets.durable ? null : otherRows) {
      closeSelected();
    }
  }

  private void openFiles() throws IOException {
    for (RowFile file : new RowFile[] {shard, othersFile}) {
      if (file != null) {
        file.open();
      }
    }
  }

  private void follow(Origin origin) throws IOException {
    if (targets.others != null && othersFile == null) {
      RowFile file =
          new RowFile(targets.others, Compression.bySuffix(targets.others), targets.durable);
      othersFile = file;
      otherRows = buffered(file);
    }
    if (targets.folder != null && !origin.input().equals(input)) {
      if (origin.archived()) {
        throw new IllegalArgumentException(
            origin.input() + " is an archive, which --output-dir does not write; unpack it first");
      }
      if (shard != null) {
        shard.open();
      }
      closeSelected();
      input = origin.input();
      RowFile file =
          new RowFile(Targets.fileOf(targets.folder, input), origin.compression(), targets.durable);
      shard = file;
      selectedRows = buffered(file);
    }
  }

  private OutputStream buffered(OutputStream sink) {
    return targets.durable ? sink : new WriteBehind(sink);
  }

  private void closeSelected() throws IOException {
    try (RowFile file = shard;
        OutputStream rows = targets.durable ? null : selectedRows) {
      shard = null;
      selectedRows = null;
    }
  }
}
