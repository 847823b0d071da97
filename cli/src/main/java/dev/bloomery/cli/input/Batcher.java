package dev.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.cli.keys.InvalidKeyException;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.keys.KeyList;
import dev.bloomery.cli.keys.KeyParser;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Optional;

/** Gives rows their keys, applies the rules of a {@link Use}, and hands over full batches. */
final class Batcher {
  private static final int QUOTED_LENGTH = 60;

  private final KeyFormat format;
  private final Use use;
  private final boolean skipInvalid;
  private final Batch.Consumer consumer;
  private final KeyParser parser;
  private final boolean verbatim;
  private final Batch batch = new Batch();
  private final KeyList keys = batch.keys();
  private String source = "";
  private byte[] text = {};
  private boolean sawBlank;
  private long invalid;
  private String firstInvalid = "";

  Batcher(KeyFormat format, Use use, boolean skipInvalid, Batch.Consumer consumer) {
    this.format = format;
    this.use = use;
    this.skipInvalid = skipInvalid;
    this.consumer = consumer;
    this.verbatim = format.isText();
    this.parser =
        switch (use) {
          case LIST -> format.entryParser();
          case CHECK -> format.lookupParser();
          case COUNT, DEDUPE -> format.keyParser(0);
        };
  }

  void startSource(String name, Charset outputCharset) {
    source = name;
    batch.startSource(name, outputCharset);
  }

  /** Names the array that the next rows are slices of. It must hold the rows not yet flushed. */
  void setText(byte[] rowText) {
    text = rowText;
  }

  /** Takes a line that is its own value, which ends at {@code valueEnd}, before the line end. */
  void line(int from, int valueEnd, int to, long line) throws IOException {
    if (verbatim && (use == Use.DEDUPE || !isBlank(text, from, valueEnd))) {
      keys.borrow(text, from, valueEnd);
      add(from, to, line);
    } else if (isBlank(text, from, valueEnd)) {
      blank(from, to, line);
    } else {
      parse(parser, text, from, valueEnd, keys, line);
      add(from, to, line);
    }
  }

  /** Takes a row with nothing in it. */
  void blank(int from, int to, long line) throws IOException {
    if (use == Use.DEDUPE && !sawBlank) {
      sawBlank = true;
      add(from, to, line);
    }
  }

  /** Hands over the rows so far, after which their text may be overwritten. */
  void flush() throws IOException {
    batch.drain(text, consumer);
  }

  /** Returns what to tell the user about invalid keys, if there were any. */
  Optional<String> warning() {
    if (invalid == 0) {
      return Optional.empty();
    }
    String fate =
        switch (use) {
          case LIST -> "skipped";
          case CHECK, COUNT -> "not matched";
          case DEDUPE -> "kept";
        };
    String rows = invalid == 1 ? "1 invalid key was " : invalid + " invalid keys were ";
    return Optional.of(rows + fate + (invalid == 1 ? ": " : "; the first: ") + firstInvalid);
  }

  private void add(int from, int to, long line) throws IOException {
    if (!batch.addRow(from, to, line)) {
      flush();
    }
  }

  private boolean parse(KeyParser with, byte[] value, int from, int to, KeyList into, long line)
      throws InputException {
    int before = into.size();
    try {
      with.parse(value, from, to, into);
      return true;
    } catch (InvalidKeyException e) {
      into.truncate(before);
      if (invalid++ == 0) {
        String problem = quote(new String(value, from, to - from, UTF_8)) + " is " + e.getMessage();
        if (use == Use.LIST && !skipInvalid) {
          throw new InputException(
              Source.place(source, line), problem + "; --skip-invalid skips such lines", e);
        }
        firstInvalid = Source.place(source, line) + ": " + problem;
      }
      return false;
    }
  }

  /** Makes a value short and harmless enough for a one-line message. */
  static String quote(String value) {
    String start =
        value.length() > QUOTED_LENGTH ? value.substring(0, QUOTED_LENGTH) + "..." : value;
    return '"' + start.replaceAll("\\p{Cc}", "?") + '"';
  }

  private static boolean isBlank(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i++) {
      if (bytes[i] != ' ' && bytes[i] != '\t') {
        return false;
      }
    }
    return true;
  }
}
