package dev.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.AddableFilter;
import dev.bloomery.AddableHashedFilter;
import dev.bloomery.Filter;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.cli.keys.KeyList;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one source, and their keys in the same order. A row has no key if its value is empty or
 * invalid, and may have several for a blocklist. The batch and every array that it returns are
 * reused, so they are good only until the consumer returns.
 */
public final class Batch {
  /** Takes the batches of some input in order, but not always on the thread that reads it. */
  @FunctionalInterface
  public interface Consumer {
    /** Takes one batch, which may have a header and no rows. */
    void accept(Batch batch) throws IOException;
  }

  private static final int MAX_ROWS = 8192;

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
  private String source = "";
  private Charset outputCharset = UTF_8;
  private int size;

  /** How the consumer last hashed this batch's keys, and whether that is already done again. */
  private @Nullable Keys<?> usualHashing;

  private boolean hashedAhead;

  Batch() {}

  /** Returns the number of rows. */
  public int size() {
    return size;
  }

  /** Returns the encoded keys of all rows. */
  public KeyList keys() {
    return keys;
  }

  /** Returns the index in {@link #keys()} of a row's first key, or -1 if it has none. */
  public int keyOf(int row) {
    return firstKeys[row] < firstKeys[row + 1] ? firstKeys[row] : -1;
  }

  /** Returns the file and line that a key came from, for a message. */
  public String placeOfKey(int key) {
    int row = 0;
    while (firstKeys[row + 1] <= key) {
      row++;
    }
    return Source.place(source, lines[row]);
  }

  /** Returns an array that starts with the hash of each of {@link #keys()}. */
  public long[] hashes(Keys<?> hashing) {
    if (!hashedAhead || !hashing.equals(usualHashing)) {
      hash(hashing);
    }
    usualHashing = hashing;
    hashedAhead = false;
    return hashes;
  }

  private void hash(Keys<?> hashing) {
    if (hashes.length < keys.size()) {
      hashes = new long[2 * keys.size()];
    }
    keys.hash(hashing, hashes);
  }

  /** Returns, for each row, whether any of its keys might be in the filter. */
  public boolean[] matches(Filter<byte[]> filter) {
    return byRow(lookUpKeys(filter), false);
  }

  /** Adds all keys, and returns for each row whether it is new. A row without a key always is. */
  public boolean[] addTo(AddableFilter<byte[]> filter) {
    boolean[] answers = keyAnswers();
    if (filter instanceof AddableHashedFilter<byte[]> hashed) {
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

  /** Returns whether this batch starts with a table's header. */
  public boolean hasHeader() {
    return header != null;
  }

  /** Writes the header, if there is one. */
  public void writeHeader(OutputStream out) throws IOException {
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

  private void write(byte[] bytes, int from, int to, OutputStream out) throws IOException {
    if (outputCharset.equals(UTF_8)) {
      out.write(bytes, from, to - from);
    } else {
      out.write(new String(bytes, from, to - from, UTF_8).getBytes(outputCharset));
    }
  }

  /** Returns one answer for each of {@link #keys()}. */
  boolean[] lookUpKeys(Filter<byte[]> filter) {
    boolean[] answers = keyAnswers();
    if (filter instanceof HashedFilter<byte[]> hashed) {
      hashed.mightContainEachHash(hashes(hashed.keys()), 0, keys.size(), answers);
    } else {
      filter.mightContainEach(keys, answers);
    }
    return answers;
  }

  private boolean[] keyAnswers() {
    if (keyAnswers.length < keys.size()) {
      keyAnswers = new boolean[2 * keys.size()];
    }
    return keyAnswers;
  }

  /** Returns the index in {@link #keys()} at which a row's keys start and the last row's end. */
  int keysStart(int row) {
    return firstKeys[row];
  }

  void startSource(String name, Charset charset) {
    source = name;
    outputCharset = charset;
  }

  void setHeader(byte[] bytes) {
    header = bytes;
  }

  /** Adds a row, whose keys are those added since the last row. Returns whether more fit. */
  boolean addRow(int from, int to, long line) {
    starts[size] = from;
    ends[size] = to;
    lines[size] = line;
    firstKeys[++size] = keys.size();
    return size < MAX_ROWS && keys.size() < ENOUGH_KEYS;
  }

  int textBytes() {
    return text.length;
  }

  /** Becomes a copy that shares nothing, and hashes its keys as its consumer did the last time. */
  void copyFrom(Batch other) {
    size = other.size;
    header = other.header;
    source = other.source;
    outputCharset = other.outputCharset;
    System.arraycopy(other.starts, 0, starts, 0, size);
    System.arraycopy(other.ends, 0, ends, 0, size);
    System.arraycopy(other.lines, 0, lines, 0, size);
    System.arraycopy(other.firstKeys, 0, firstKeys, 0, size + 1);
    if (text.length < other.text.length) {
      text = new byte[other.text.length];
    }
    if (size > 0) {
      System.arraycopy(other.text, starts[0], text, starts[0], ends[size - 1] - starts[0]);
    }
    keys.copyFrom(other.keys, text);
    hashedAhead = usualHashing != null;
    if (usualHashing != null) {
      hash(usualHashing);
    }
  }

  /** Hands the batch over, its rows being slices of {@code rowText}, and empties it. */
  void drain(byte[] rowText, Consumer consumer) throws IOException {
    try {
      if (size > 0 || header != null) {
        text = rowText;
        consumer.accept(this);
      }
    } finally {
      size = 0;
      header = null;
      keys.clear();
    }
  }
}
