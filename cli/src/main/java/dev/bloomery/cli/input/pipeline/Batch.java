package dev.bloomery.cli.input.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bloomery.AddableFilter;
import dev.bloomery.AddableHashedFilter;
import dev.bloomery.Filter;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.cli.input.source.Origin;
import dev.bloomery.screening.internal.KeyList;
import java.io.DataOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one source, and their keys in the same order. A row has no key if its value is empty or
 * invalid, and may have several for a blocklist or a JSON array. The batch and every array that it
 * returns are reused, so they are good only until the consumer returns.
 */
public final class Batch {
  /** Takes the batches of some input in order, but not always on the thread that reads it. */
  @FunctionalInterface
  public interface Consumer {
    /** Takes one batch. Each text starts with one that has no rows, and so does its header. */
    void accept(Batch batch) throws IOException;
  }

  /** What a consumer works out from one batch alone, and so need not do in that batch's turn. */
  public interface Derived {
    /** Starts afresh from the rows that a batch has now. */
    void deriveFrom(Batch batch);
  }

  public static final int MAX_ROWS = 8192;

  /** Ends a batch early, since a row can have a hundred keys for a blocklist. */
  private static final int ENOUGH_KEYS = 4 * MAX_ROWS;

  private final KeyList keys = new KeyList();
  private final int[] starts = new int[MAX_ROWS];
  private final int[] ends = new int[MAX_ROWS];
  private final long[] lines = new long[MAX_ROWS];
  private final int[] firstKeys = new int[MAX_ROWS + 1];
  private final boolean[] rowAnswers = new boolean[MAX_ROWS];
  private long[] hashes = {};
  private boolean[] keyAnswers = {};
  private byte[] text = {};
  private byte @Nullable [] header;
  private boolean headerRepeats;
  private @Nullable Origin origin;
  private long firstLine;
  private int size;
  private boolean oneKeyEach;

  /** What made {@link #hashes} of the present keys. */
  private @Nullable Keys<?> hashing;

  private @Nullable Supplier<? extends Derived> deriving;
  private @Nullable Derived derived;
  private boolean derivedIsCurrent;

  /** For each of the first {@link #located} keys, its {@link #stringStart}. */
  private int[] stringStarts = {};

  private int located;

  public Batch() {}

  /**
   * Returns what is derived from the present rows. Once a consumer has asked, later batches derive
   * it ahead, on all cores. So it must always pass the same {@code maker}.
   */
  @SuppressWarnings("unchecked") // That maker made it.
  public <T extends Derived> T derived(Supplier<T> maker) {
    Derived result = derived == null ? maker.get() : derived;
    deriving = maker;
    derived = result;
    if (!derivedIsCurrent) {
      result.deriveFrom(this);
      derivedIsCurrent = true;
    }
    return (T) result;
  }

  @Nullable Supplier<? extends Derived> deriving() {
    return deriving;
  }

  /** Returns the array that the rows are slices of. */
  public byte[] text() {
    return text;
  }

  /** Returns where a row starts in the {@link #text}. */
  public int rowStart(int row) {
    return starts[row];
  }

  /** Returns where a row ends in the {@link #text}, after its line end. */
  public int rowEnd(int row) {
    return ends[row];
  }

  /**
   * Notes where the next key's JSON string starts in the text, after its quote, or -1 if it is some
   * other value.
   */
  public void locateNextKey(int position) {
    int key = keys.size();
    if (key >= stringStarts.length) {
      stringStarts = Arrays.copyOf(stringStarts, 2 * key + 64);
    }
    stringStarts[key] = position;
    located = key + 1;
  }

  /** Returns where a key's JSON string starts in the {@link #text}, or -1 if it has none. */
  public int stringStart(int key) {
    return key < located ? stringStarts[key] : -1;
  }

  /** Returns the number of rows. */
  public int size() {
    return size;
  }

  /** Returns whether it has rows to write, and not just a header or the key of a guessed one. */
  public boolean hasText() {
    return size > 1 || (size == 1 && ends[0] > starts[0]);
  }

  /** Returns the text that the rows came from. */
  public Origin origin() {
    return Objects.requireNonNull(origin);
  }

  /** Returns the encoded keys of all rows. */
  public KeyList keys() {
    return keys;
  }

  /** Returns the answers for a row's keys, with commas between those of a JSON array. */
  public String joinAnswers(int row, IntFunction<String> answerOfKey, String keyless) {
    int key = firstKeys[row];
    int end = firstKeys[row + 1];
    if (end - key <= 1) {
      return key == end ? keyless : answerOfKey.apply(key);
    }
    return IntStream.range(key, end).mapToObj(answerOfKey).collect(joining(","));
  }

  /** Returns the file and line that a key came from, for a message. */
  public String placeOfKey(int key) {
    return origin().place(firstLine + lines[rowOfKey(key)]);
  }

  /** Drops the row of a key and all rows after it, and returns that row's place for a message. */
  public String cutAtKey(int key) {
    String place = placeOfKey(key);
    size = rowOfKey(key);
    keys.truncate(firstKeys[size]);
    return place;
  }

  private int rowOfKey(int key) {
    int row = 0;
    while (firstKeys[row + 1] <= key) {
      row++;
    }
    return row;
  }

  /**
   * Returns an array that starts with the hash of each of {@link #keys()}, and is not to be
   * changed.
   */
  public long[] hashes(Keys<?> wanted) {
    if (!wanted.equals(hashing)) {
      hash(wanted);
    }
    return hashes;
  }

  /** Returns, for each row, whether any of its keys might be in the filter. */
  public boolean[] matches(Filter<byte[]> filter) {
    return byRow(lookUpKeys(filter), false);
  }

  /** Adds all keys, and returns for each row whether it is new. A row without a key always is. */
  public boolean[] addTo(AddableFilter<byte[]> filter) {
    boolean[] answers = keyAnswers();
    if (keys.isEmpty()) {
      return byRow(answers, true);
    } else if (filter instanceof AddableHashedFilter<byte[]> hashed) {
      hashed.addEachHash(hashes(hashed.keys()), 0, keys.size(), answers);
    } else {
      filter.addEach(List.copyOf(keys), answers);
    }
    return byRow(answers, true);
  }

  /**
   * Turns one answer per key into one per row: true if any of the row's keys has it.
   *
   * @param keyless the answer for a row without a key
   */
  public boolean[] byRow(boolean[] answers, boolean keyless) {
    if (oneKeyEach) {
      return answers;
    }
    for (int row = 0; row < size; row++) {
      int key = firstKeys[row];
      int end = firstKeys[row + 1];
      boolean any = key == end ? keyless : answers[key];
      while (++key < end) {
        any |= answers[key];
      }
      rowAnswers[row] = any;
    }
    return rowAnswers;
  }

  /** Returns whether this batch has a table's header, and the table before it had another. */
  public boolean hasHeader() {
    return header != null && !headerRepeats;
  }

  /** Writes the header, unless it only repeats the one before. */
  public void writeHeader(OutputStream out) throws IOException {
    if (hasHeader()) {
      writeAnyHeader(out);
    }
  }

  /** Writes the header even if it is a repeat, for an output that holds this text alone. */
  public void writeAnyHeader(OutputStream out) throws IOException {
    if (header != null) {
      write(header, 0, header.length, out);
    }
  }

  /** Writes a row as it was read, with its line end. */
  public void writeRow(int row, OutputStream out) throws IOException {
    write(text, starts[row], ends[row], out);
  }

  /** Writes the header, then the rows whose answer is {@code wanted}, and returns their number. */
  public int write(boolean[] answers, boolean wanted, OutputStream out) throws IOException {
    writeHeader(out);
    return writeRows(answers, wanted, out);
  }

  /** Writes the rows whose answer is {@code wanted}, and returns their number. */
  public int writeRows(boolean[] answers, boolean wanted, OutputStream out) throws IOException {
    int written = 0;
    int from = 0;
    int to = 0;
    for (int row = 0; row < size; row++) {
      if (answers[row] == wanted) {
        // Neighbours go out in one call.
        if (starts[row] != to) {
          write(text, from, to, out);
          from = starts[row];
        }
        to = ends[row];
        written++;
      }
    }
    write(text, from, to, out);
    return written;
  }

  /** Returns the number of rows whose answer is {@code wanted}. */
  public int count(boolean[] answers, boolean wanted) {
    int count = 0;
    for (int row = 0; row < size; row++) {
      count += answers[row] == wanted ? 1 : 0;
    }
    return count;
  }

  private void write(byte[] bytes, int from, int to, OutputStream out) throws IOException {
    Charset outputCharset = origin().charset();
    if (from == to) {
      return;
    } else if (outputCharset.equals(UTF_8)) {
      out.write(bytes, from, to - from);
    } else {
      out.write(new String(bytes, from, to - from, UTF_8).getBytes(outputCharset));
    }
  }

  /** Returns one answer for each of {@link #keys()}. */
  public boolean[] lookUpKeys(Filter<byte[]> filter) {
    boolean[] answers = keyAnswers();
    if (keys.isEmpty()) {
      return answers;
    } else if (filter instanceof HashedFilter<byte[]> hashed) {
      hashed.mightContainEachHash(hashes(hashed.keys()), 0, keys.size(), answers);
    } else {
      filter.mightContainEach(keys, answers);
    }
    return answers;
  }

  public boolean[] keyAnswers() {
    if (keyAnswers.length < keys.size()) {
      keyAnswers = new boolean[keys.size() + MAX_ROWS / 4];
    }
    return keyAnswers;
  }

  /** Returns the index in {@link #keys()} at which a row's keys start and the last row's end. */
  public int keysStart(int row) {
    return firstKeys[row];
  }

  /** Empties the batch, for rows that are slices of a text. */
  public void start(byte[] rowText) {
    text = rowText;
    keys.borrowFrom(rowText);
    size = 0;
    header = null;
    hashing = null;
    derivedIsCurrent = false;
    located = 0;
    oneKeyEach = true;
  }

  public void setHeader(byte[] bytes, boolean repeats) {
    header = bytes;
    headerRepeats = repeats;
  }

  /** Adds a row, whose keys are those added since the last row. */
  public void addRow(int from, int to, long line) {
    starts[size] = from;
    ends[size] = to;
    lines[size] = line;
    firstKeys[++size] = keys.size();
    oneKeyEach &= keys.size() == size;
  }

  public boolean isFull() {
    return size == MAX_ROWS || keys.size() >= ENOUGH_KEYS;
  }

  /** Returns the share of its room that the batch has used. */
  double fullness() {
    return Math.max((double) size / MAX_ROWS, (double) keys.size() / ENOUGH_KEYS);
  }

  void hash(Keys<?> with) {
    if (hashes.length < keys.size()) {
      hashes = new long[keys.size() + MAX_ROWS / 4];
    }
    keys.hash(with, hashes);
    hashing = with;
  }

  public @Nullable Keys<?> hashing() {
    return hashing;
  }

  /** Says where the rows came from, and which line is the one that theirs count from. */
  public void place(Origin rowOrigin, long line) {
    origin = rowOrigin;
    firstLine = line;
  }

  public byte @Nullable [] header() {
    return header;
  }

  /** Writes the length of a row, and then its bytes as they are held. */
  public void spool(int row, DataOutput out) throws IOException {
    out.writeInt(ends[row] - starts[row]);
    out.write(text, starts[row], ends[row] - starts[row]);
  }
}
