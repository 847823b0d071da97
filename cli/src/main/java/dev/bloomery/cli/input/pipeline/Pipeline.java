package dev.bloomery.cli.input.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Keys;
import dev.bloomery.cli.input.source.InputException;
import dev.bloomery.cli.input.source.Lookahead;
import dev.bloomery.cli.input.source.Origin;
import dev.bloomery.cli.keys.BlocklistState;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.screening.ListSet;
import java.io.Flushable;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The ordered stage of reading: it gives each batch its file and line number, collects its
 * problems, and passes it to the consumer. Only {@link #start} and {@link #hashAhead} may be called
 * from several threads at once.
 */
public final class Pipeline implements Flushable {
  public static final Origin ARGUMENTS = new Origin("-k", "-k", UTF_8, List.of(), false);

  private final KeyFormat format;
  private final ReadPurpose use;
  private final boolean skipInvalid;
  private final @Nullable BlocklistState blocklist;
  private final Batch.Consumer consumer;
  private final Flushable output;
  private final InputProblems problems;
  private final BatchBuilder direct;
  private Origin origin = ARGUMENTS;
  private List<String> lastHeader = List.of();
  private @Nullable Flushable pending;
  private @Nullable Exception idleFailure;
  private volatile boolean wantsBlank;

  /** How the consumer hashes keys, once it has shown that. */
  private volatile @Nullable Keys<?> hashing;

  /** What the consumer derives from each batch, once it has shown that. */
  private volatile @Nullable Supplier<? extends Batch.Derived> deriving;

  public Pipeline(
      KeyFormat format,
      ReadPurpose use,
      boolean skipInvalid,
      @Nullable BlocklistState blocklist,
      Batch.Consumer consumer,
      Flushable output) {
    this.format = format;
    this.use = use;
    this.skipInvalid = skipInvalid;
    this.blocklist = blocklist;
    this.consumer = consumer;
    this.output = output;
    this.problems = new InputProblems(use, lists());
    this.direct = newBuilder();
    this.wantsBlank = use == ReadPurpose.DEDUPE;
  }

  public KeyFormat format() {
    return format;
  }

  public ReadPurpose use() {
    return use;
  }

  public InputProblems problems() {
    return problems;
  }

  /** Returns the blocklists that are being read, if any are. */
  public @Nullable ListSet lists() {
    return blocklist != null && use == ReadPurpose.LIST ? blocklist.lists() : null;
  }

  BatchBuilder newBuilder() {
    return new BatchBuilder(format, use, skipInvalid, blocklist);
  }

  /** Starts a batch of rows that are slices of a text. */
  public void start(BatchBuilder rows, byte[] text) {
    rows.start(text, wantsBlank);
  }

  /** Starts a batch for a caller that makes its rows on this thread. */
  public BatchBuilder start(byte[] text) {
    start(direct, text);
    return direct;
  }

  /** Does for the consumer what it would do first, while other batches are before this one. */
  void hashAhead(BatchBuilder rows) {
    Keys<?> known = hashing;
    if (known != null) {
      rows.batch().hash(known);
    }
    Supplier<? extends Batch.Derived> maker = deriving;
    if (maker != null) {
      rows.batch().derived(maker);
    }
  }

  /** Returns whether a batch kept a blank row that an earlier one has since made a repeat. */
  boolean repeatsBlank(BatchBuilder rows) {
    return rows.hasBlank() && !wantsBlank;
  }

  /** Tells the consumer of a new text, by an empty batch. */
  public void open(Origin next) throws IOException {
    origin = next;
    pending = null;
    send(start(new byte[0]).batch(), 0);
  }

  /** Hands over a table's header, as a repeat if the table before it had the same names. */
  public void header(byte[] bytes, List<String> names) throws IOException {
    Batch batch = start(new byte[0]).batch();
    batch.setHeader(bytes, names.equals(lastHeader));
    lastHeader = names;
    send(batch, 0);
  }

  /** Hands over the rows, whose lines count from the given one, and then throws their fault. */
  public void deliver(BatchBuilder rows, long firstLine) throws IOException {
    problems.add(rows, origin, firstLine);
    ListSet cellRules = rows.cellRules();
    if (blocklist != null && cellRules != null) {
      blocklist.lists().addPart(cellRules);
    }
    if (rows.hasBlank()) {
      wantsBlank = false;
    }
    if (rows.batch().size() > 0) {
      send(rows.batch(), firstLine);
    }
    String fault = rows.fault();
    if (fault != null) {
      throw new InputException(origin.place(firstLine + rows.lines()), fault);
    }
  }

  /** Hands over the entries of blocklists that had to wait for the end of all input. */
  public void sendLateEntries() throws IOException {
    ListSet lists = lists();
    List<byte[]> late = lists == null ? List.of() : lists.lateEntries();
    for (int at = 0; at < late.size(); at += Batch.MAX_ROWS) {
      BatchBuilder rows = start(new byte[Lookahead.SLACK]);
      late.subList(at, Math.min(late.size(), at + Batch.MAX_ROWS))
          .forEach(rows.batch().keys()::append);
      rows.endRow(0, 1);
      deliver(rows, 0);
    }
  }

  /** Hands over a batch without collecting its problems. */
  public void send(Batch batch, long firstLine) throws IOException {
    batch.place(origin, firstLine);
    consumer.accept(batch);
    if (hashing == null) {
      hashing = batch.hashing();
    }
    if (deriving == null) {
      deriving = batch.deriving();
    }
  }

  /** Names what holds rows of this text back, and must hand them over before a pipe is awaited. */
  public void beforeWaiting(Flushable rows) {
    pending = rows;
  }

  /** Brings the output up to date with the input. */
  @Override
  public void flush() throws IOException {
    try {
      if (pending != null) {
        pending.flush();
      }
      output.flush();
    } catch (IOException | RuntimeException e) {
      // This is called from under the decoders, which would take it for a fault of their data.
      idleFailure = e;
      throw e;
    }
  }

  /** Throws the failure of a {@link #flush}, as it was. */
  public void rethrow() throws IOException {
    if (idleFailure instanceof IOException failure) {
      throw failure;
    } else if (idleFailure instanceof RuntimeException failure) {
      throw failure;
    }
  }
}
