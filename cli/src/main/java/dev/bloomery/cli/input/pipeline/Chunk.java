package dev.bloomery.cli.input.pipeline;

import dev.bloomery.cli.input.source.Lookahead;
import java.util.Arrays;
import java.util.function.Supplier;

/** A reusable buffer of whole lines, and the batch that they are parsed into. */
final class Chunk {
  /** A text beyond this had an unusually long record, and is not worth keeping. */
  static final int USUAL_BYTES = 1 << 20;

  BatchBuilder rows;
  private final Pipeline pipeline;
  private final Supplier<RecordScanner> scanners;
  private RecordScanner scanner;
  private byte[] text = {};
  private int length;
  private int scanned;

  Chunk(Pipeline pipeline, Supplier<RecordScanner> scanners) {
    this.pipeline = pipeline;
    this.scanners = scanners;
    this.scanner = scanners.get();
    this.rows = pipeline.newBuilder();
  }

  /**
   * Takes the first bytes that a stream holds. More than {@link #USUAL_BYTES} may be left in the
   * stream's array, so it must not read on until they are delivered.
   */
  void take(Lookahead from, int count) {
    if (count > USUAL_BYTES && from.start() == 0) {
      text = from.bytes();
    } else {
      if (text.length < count + Lookahead.SLACK) {
        text = new byte[count + count / 8 + Lookahead.SLACK];
      }
      System.arraycopy(from.bytes(), from.start(), text, 0, count);
    }
    from.drop(count);
    length = count;
    scanned = 0;
  }

  /** Puts the start of its first record before the text. */
  void prepend(byte[] start) {
    byte[] joined = Arrays.copyOf(start, start.length + length + Lookahead.SLACK);
    System.arraycopy(text, 0, joined, start.length, length);
    text = joined;
    length += start.length;
  }

  /** Makes a batch of the records from a position on. */
  void scan(int from) {
    pipeline.start(rows, text);
    try {
      scanned = scanner.scan(text, from, length, rows);
    } catch (BadRecordException e) {
      rows.fail(e);
    } catch (RewriteRequest request) {
      byte[] lines = request.rewriter.rewrite(text, from, length);
      length = from + lines.length;
      text = Arrays.copyOf(text, length + Lookahead.SLACK);
      System.arraycopy(lines, 0, text, from, lines.length);
      scan(from);
      return;
    }
    pipeline.hashAhead(rows);
  }

  /** Returns where the last scan stopped. */
  int scanned() {
    return scanned;
  }

  boolean isDone() {
    return scanned == length;
  }

  /** Returns the bytes that no scan took, and lets go of a long text and the buffers it grew. */
  byte[] finish() {
    byte[] rest = Arrays.copyOfRange(text, scanned, length);
    if (text.length > USUAL_BYTES) {
      text = new byte[0];
      rows = pipeline.newBuilder();
      scanner = scanners.get();
    }
    return rest;
  }
}
