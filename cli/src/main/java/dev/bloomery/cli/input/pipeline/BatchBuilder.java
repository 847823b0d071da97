package dev.bloomery.cli.input.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.cli.keys.BlocklistState;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.screening.ListExceptions;
import dev.bloomery.screening.ListReader;
import dev.bloomery.screening.ListSet;
import dev.bloomery.screening.internal.KeyList;
import dev.bloomery.screening.internal.KeySchema;
import dev.bloomery.screening.internal.KeyType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds one batch: parses the keys of its rows as a {@link ReadPurpose} requires, and notes their
 * flaws. It shares no state, so builders run in parallel and a batch can be thrown away.
 */
public final class BatchBuilder {
  /** The rows of this batch that have one flaw. */
  static final class Note {
    final RowProblem flaw;
    final long firstLine;
    final String firstProblem;
    long rows = 1;

    Note(RowProblem flaw, long firstLine, String firstProblem) {
      this.flaw = flaw;
      this.firstLine = firstLine;
      this.firstProblem = firstProblem;
    }
  }

  private final KeySchema schema;
  private final ReadPurpose use;
  private final boolean skipInvalid;
  private final boolean verbatim;
  private final KeyType[] types;
  private final @Nullable BlocklistRule blocklist;
  private final @Nullable BlocklistState state;
  private final BlocklistRule.ProbeTest gatherProbes = this::gatherProbe;
  private final Batch batch = new Batch();
  private final KeyList keys = batch.keys();
  private final KeyList parts = new KeyList();
  private final List<Note> notes = new ArrayList<>();
  private ListExceptions exceptions = ListExceptions.NONE;
  private @Nullable ListSet cellRules;
  private @Nullable String fault;
  private long line;
  private boolean wantsBlank;
  private boolean hasBlank;

  BatchBuilder(
      KeyFormat format, ReadPurpose use, boolean skipInvalid, @Nullable BlocklistState state) {
    this.state = state;
    this.schema = format.schema();
    this.use = use;
    this.skipInvalid = skipInvalid;
    this.verbatim = format.isText();
    this.types = schema.types().toArray(new KeyType[0]);
    this.blocklist = schema.blocklist();
  }

  /**
   * Starts a batch whose rows are slices of a text, and whose lines count from 0.
   *
   * @param keepBlank whether to keep the first row with nothing in it
   */
  public void start(byte[] text, boolean keepBlank) {
    batch.start(text);
    parts.clear();
    notes.clear();
    fault = null;
    line = 0;
    wantsBlank = keepBlank;
    hasBlank = false;
    if (state != null && use == ReadPurpose.LIST) {
      cellRules = state.lists().newPart();
    } else if (state != null && use == ReadPurpose.CHECK) {
      exceptions = state.exceptions().get();
    }
  }

  /** Takes a line that is its own value, which ends at {@code valueEnd}, before the line end. */
  public void wholeLine(byte[] text, int from, int valueEnd, int to) throws BadRecordException {
    if (!(verbatim && use == ReadPurpose.DEDUPE) && ByteSearch.isBlank(text, from, valueEnd)) {
      blank(from, to);
    } else {
      value(0, text, from, valueEnd);
      endRow(from, to);
    }
  }

  /**
   * Takes a value of the next row, and returns whether it is valid. A key of several fields takes
   * one value for each, in order. A key of one takes any number, each a key of its own.
   */
  public boolean value(int field, byte[] bytes, int from, int to) throws BadRecordException {
    if (verbatim) {
      keys.append(bytes, from, to);
      return true;
    }
    int before = keys.size();
    try {
      parse(field, bytes, from, to);
      return true;
    } catch (IllegalArgumentException e) {
      keys.truncate(before);
      parts.clear();
      invalid(e);
      return false;
    }
  }

  private void parse(int field, byte[] bytes, int from, int to) {
    if (schema.isComposite()) {
      types[field].parse(bytes, from, to, parts);
      if (parts.size() == types.length) {
        schema.join(parts, keys);
        parts.clear();
      }
    } else if (blocklist == null) {
      types[field].parse(bytes, from, to, keys);
    } else if (cellRules != null) {
      cellRules.entries(new String(bytes, from, to - from, UTF_8)).forEach(keys::append);
    } else {
      exceptions.anyProbe(blocklist, bytes, from, to - from, gatherProbes);
    }
  }

  /** Only a check goes on past the first probe, which is the entry that lists the value alone. */
  private boolean gatherProbe(byte[] bytes, int offset, int length) {
    keys.append(bytes, offset, offset + length);
    return use != ReadPurpose.CHECK;
  }

  /** Takes a line of a published blocklist, whose meaning may depend on the lines before it. */
  public void listLine(ListReader list, byte[] text, int from, int valueEnd, int to)
      throws BadRecordException {
    try {
      list.entries(new String(text, from, valueEnd - from, UTF_8)).forEach(keys::append);
    } catch (IllegalArgumentException e) {
      invalid(e);
    }
    endRow(from, to);
  }

  private void invalid(IllegalArgumentException refusal) throws BadRecordException {
    String problem = String.valueOf(refusal.getMessage());
    if (use == ReadPurpose.LIST) {
      refuse(problem);
    } else {
      note(RowProblem.INVALID, () -> problem);
    }
  }

  /** Forgets the values of the next row. */
  public void dropValues() {
    keys.truncate(batch.keysStart(batch.size()));
    parts.clear();
  }

  /** Adds a row, with the values that were taken since the last. */
  public void endRow(int from, int to) {
    parts.clear();
    batch.addRow(from, to, line);
  }

  /** Takes a row with nothing in it. */
  public void blank(int from, int to) {
    if (wantsBlank && !hasBlank) {
      hasBlank = true;
      batch.addRow(from, to, line);
    }
  }

  /** Moves on by some lines. */
  public void pass(long lines) {
    line += lines;
  }

  /** Fails on the next row, unless the user asked to go on past such rows. */
  public void refuse(String problem) throws BadRecordException {
    if (!skipInvalid) {
      throw new BadRecordException(problem + "; --skip-invalid goes on past such lines");
    }
    note(RowProblem.INVALID, () -> problem);
  }

  /** Notes a flaw of the next row. */
  public void note(RowProblem flaw, Supplier<String> problem) {
    for (int i = 0; i < notes.size(); i++) {
      if (notes.get(i).flaw == flaw) {
        notes.get(i).rows++;
        return;
      }
    }
    notes.add(new Note(flaw, line, problem.get()));
  }

  /** Ends the batch above the row that could not be taken. */
  public void fail(BadRecordException e) {
    dropValues();
    fault = e.getMessage();
  }

  /** Returns whether any bytes at all are a key, even none. */
  public boolean isVerbatim() {
    return verbatim;
  }

  public boolean isFull() {
    return batch.isFull();
  }

  boolean hasBlank() {
    return hasBlank;
  }

  /** Returns the number of lines passed. */
  public long lines() {
    return line;
  }

  public Batch batch() {
    return batch;
  }

  /** Returns what the cells of a blocklist said besides their entries. */
  @Nullable ListSet cellRules() {
    return cellRules;
  }

  List<Note> notes() {
    return notes;
  }

  public @Nullable String fault() {
    return fault;
  }
}
