package dev.bloomery.cli.input;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.Pipeline;
import dev.bloomery.cli.input.pipeline.RowSink;
import dev.bloomery.cli.input.source.Origin;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Rows that wait in a temporary file for their answers. Each is stored as the numbers of some of
 * its keys, a tag, and its bytes.
 */
final class RowSpool implements Closeable {
  private static final int ROW = -1;
  private static final int OPENING = -2;
  private static final int END = -3;
  private static final int BUFFER_BYTES = 64 << 10;

  /** A batch without rows, which starts a text or carries its header. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Opening(Origin origin, byte @Nullable [] header, boolean repeats) {}

  private final FileChannel file;
  private final DataOutputStream out;
  private final List<Opening> openings = new ArrayList<>();

  RowSpool() throws IOException {
    try {
      file =
          FileChannel.open(Files.createTempFile("bloomery", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw explain(e);
    }
    out =
        new DataOutputStream(
            new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
  }

  /**
   * Puts a batch aside.
   *
   * @param numbers for each key, the number to store or a negative one
   * @param all whether to keep the rows that have no number too
   */
  void add(Batch batch, int[] numbers, boolean all) throws IOException {
    try {
      if (batch.size() == 0) {
        openings.add(new Opening(batch.origin(), batch.header(), !batch.hasHeader()));
        out.writeInt(OPENING);
      }
      for (int row = 0; row < batch.size(); row++) {
        boolean kept = all;
        for (int key = batch.keysStart(row); key < batch.keysStart(row + 1); key++) {
          if (numbers[key] >= 0) {
            kept = true;
            out.writeInt(numbers[key]);
          }
        }
        if (kept) {
          out.writeInt(ROW);
          batch.spool(row, out);
        }
      }
    } catch (IOException e) {
      throw explain(e);
    }
  }

  /** Hands the rows on, each with whether any of its numbers passes the test. */
  void replay(IntPredicate test, RowSink destination) throws IOException {
    DataInputStream in = rewind();
    Iterator<Opening> opened = openings.iterator();
    Batch batch = new Batch();
    byte[] text = new byte[BUFFER_BYTES];
    boolean[] answers = new boolean[Batch.MAX_ROWS];
    batch.start(text);
    batch.place(Pipeline.ARGUMENTS, 0);
    int used = 0;
    boolean passes = false;
    for (int tag = 0; tag != END; ) {
      tag = in.readInt();
      if (tag >= 0) {
        passes |= test.test(tag);
        continue;
      }
      int length = tag == ROW ? in.readInt() : 0;
      if (tag != ROW || batch.isFull() || used + length > text.length) {
        if (batch.size() > 0) {
          destination.write(batch, answers);
        }
        text = length > text.length ? new byte[length] : text;
        batch.start(text);
        used = 0;
      }
      if (tag == OPENING) {
        open(opened.next(), batch, destination);
        batch.start(text);
      } else if (tag == ROW) {
        in.readFully(text, used, length);
        answers[batch.size()] = passes;
        batch.addRow(used, used + length, 0);
        used += length;
        passes = false;
      }
    }
  }

  private static void open(Opening opening, Batch batch, RowSink to) throws IOException {
    batch.place(opening.origin, 0);
    if (opening.header != null) {
      batch.setHeader(opening.header, opening.repeats);
    }
    to.write(batch, new boolean[0]);
  }

  private DataInputStream rewind() throws IOException {
    try {
      out.writeInt(END);
      out.flush();
    } catch (IOException e) {
      throw explain(e);
    }
    return new DataInputStream(
        new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
  }

  private static IOException explain(IOException e) {
    return new IOException(
        "--exact cannot put rows aside in %s (%s); set TMPDIR to another folder"
            .formatted(System.getProperty("java.io.tmpdir"), e.getMessage()),
        e);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
