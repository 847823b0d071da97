package dev.bloomery.cli.input.pipeline;

import dev.bloomery.cli.input.source.Lookahead;
import dev.bloomery.cli.input.source.Source;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a text into chunks that are scanned at the same time.
 *
 * <p>A chunk is cut at a line end, on the guess that a record ends there too. Only the scan of the
 * chunk before can prove that. Where it ends inside quotes instead, the next chunk is scanned again
 * in its turn, from the true start of its first record.
 */
public final class Chunker implements OrderedWorkers.Work<Chunk> {
  /** A chunk and its batch stay in a core's own cache from the reading to the writing. */
  private static final int MAX_BYTES = 256 << 10;

  private static final int MIN_BYTES = 2 << 10;

  /** How full a batch should get. Rows that do not fit are scanned on one core. */
  private static final double AIMED_FULLNESS = 0.8;

  private final Source source;
  private final Lookahead text;
  private final Pipeline pipeline;
  private final Framing framing;
  private final Supplier<RecordScanner> scanners;
  private final OrderedWorkers<Chunk> workers = new OrderedWorkers<>(this);
  private boolean inOrder;
  private byte stopMark;
  private volatile int chunkBytes = MAX_BYTES;

  // These belong to the thread that reads.
  private int searched;
  private boolean cutLong;
  private boolean ended;
  private boolean stopped;
  private boolean tooLong;
  private @Nullable IOException readFailure;
  private @Nullable Chunk early;

  // These belong to the thread that delivers.
  private long line;
  private byte[] unfinished = {};

  public Chunker(
      Source source, Pipeline pipeline, Framing framing, Supplier<RecordScanner> scanners) {
    this.source = source;
    this.text = source.text();
    this.pipeline = pipeline;
    this.framing = framing;
    this.scanners = scanners;
  }

  /** Has each record scanned just once and in order, for scanners that share what they learn. */
  public Chunker inOrder() {
    inOrder = true;
    return this;
  }

  /** Has the reading stop above the first line that starts with a character, NULs aside. */
  public Chunker untilLineWith(char mark) {
    stopMark = (byte) mark;
    return this;
  }

  /** Reads the rest of the text, which starts at the given line, and returns the line after it. */
  public long run(long firstLine) throws IOException {
    line = firstLine;
    pipeline.beforeWaiting(this::catchUp);
    workers.run();
    // The rows above a fault are good, and what happens to them must not depend on the chunks.
    if (readFailure != null) {
      throw readFailure;
    } else if (tooLong) {
      throw source.fault(line, framing.tooLong());
    } else if (unfinished.length > 0) {
      throw source.fault(line, Framing.BAD_QUOTES);
    }
    return line;
  }

  @Override
  public Chunk create() {
    return new Chunk(pipeline, scanners);
  }

  @Override
  public boolean fill(Chunk chunk) {
    try {
      while (!(isWorthCutting() && cut(chunk))) {
        tooLong = !stopped && text.held() >= framing.limit();
        if (ended || stopped || tooLong) {
          return false;
        }
        readMore();
      }
      return true;
    } catch (IOException e) {
      readFailure = e;
      return false;
    }
  }

  private boolean isWorthCutting() {
    return ended || stopped || !source.isPacked() || text.held() >= chunkBytes;
  }

  private void readMore() throws IOException {
    int held = text.held();
    if (cutLong) {
      cutLong = false;
      workers.awaitDelivery();
    }
    int aim = chunkBytes;
    ended = !text.more(Math.min(held < aim ? aim - held : MAX_BYTES, framing.limit() - held));
    if (ended) {
      text.endLastLine(framing.end());
    }
  }

  /** Moves the whole lines into a chunk, and returns whether there were any. */
  private boolean cut(Chunk chunk) {
    if (stopped) {
      return false;
    }
    byte[] bytes = text.bytes();
    int start = text.start();
    int count = text.held();
    if (framing.table() && count > 0 && bytes[start + count - 1] == '\r') {
      // It may be half of a CRLF.
      count--;
    }
    int whole = count;
    while (whole > searched && !framing.isEnd(bytes[start + whole - 1])) {
      whole--;
    }
    if (whole <= searched) {
      searched = count;
      return false;
    }
    if (stopMark != 0) {
      int marked = firstMarkedLine(bytes, start, start + whole) - start;
      stopped = marked < whole;
      whole = marked;
    }
    if (whole == 0) {
      return false;
    }
    chunk.take(text, whole);
    cutLong = whole > Chunk.USUAL_BYTES;
    searched = count - whole;
    return true;
  }

  private int firstMarkedLine(byte[] bytes, int from, int to) {
    for (int i = from; (i = ByteSearch.find(bytes, i, to, stopMark)) < to; i++) {
      int start = i;
      while (start > from && bytes[start - 1] == 0) {
        start--;
      }
      if ((start == from || framing.isEnd(bytes[start - 1]))
          && ByteSearch.afterNuls(bytes, start) == i) {
        return start;
      }
    }
    return to;
  }

  /** Delivers all whole lines, from under a read that is about to wait. */
  private void catchUp() throws IOException {
    workers.awaitDelivery();
    if (source.isPacked()) {
      if (early == null) {
        early = create();
      }
      if (cut(early)) {
        prepare(early);
        deliver(early);
      }
    }
  }

  @Override
  public void prepare(Chunk chunk) {
    if (!inOrder) {
      chunk.scan(0);
    }
  }

  @Override
  public void deliver(Chunk chunk) throws IOException {
    if (unfinished.length > 0) {
      chunk.prepend(unfinished);
    }
    if (unfinished.length > 0 || inOrder || pipeline.repeatsBlank(chunk.rows)) {
      chunk.scan(0);
    }
    double fitting = chunk.scanned() * AIMED_FULLNESS / chunk.rows.batch().fullness();
    chunkBytes = fitting < MAX_BYTES ? Math.max(MIN_BYTES, (int) fitting) : MAX_BYTES;
    while (true) {
      pipeline.deliver(chunk.rows, line);
      line += chunk.rows.lines();
      if (chunk.isDone() || !chunk.rows.isFull()) {
        break;
      }
      chunk.scan(chunk.scanned());
    }
    unfinished = chunk.finish();
    if (unfinished.length >= framing.limit()) {
      throw source.fault(line, framing.tooLong());
    }
  }
}
