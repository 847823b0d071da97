package dev.bloomery.cli.input.json;

import dev.bloomery.cli.input.lines.LineScanner;
import dev.bloomery.cli.input.pipeline.BadRecordException;
import dev.bloomery.cli.input.pipeline.BatchBuilder;
import dev.bloomery.cli.input.pipeline.ByteSearch;
import dev.bloomery.cli.input.pipeline.RewriteRequest;
import dev.bloomery.cli.input.pipeline.RowProblem;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks a line against RFC 8259's grammar, with the NaN and Infinity that Python writes, and finds
 * its fields, without allocating. A library's parser makes a token of every name and value, and
 * this one only passes over them.
 *
 * <p>Each method takes a position and returns the one after what it read. None needs to test for
 * the end of the line, since a control character stands there, and no token has one.
 */
final class JsonLineParser implements LineScanner.Taker {
  private static final long QUOTES = ByteSearch.spread('"');
  private static final long BACKSLASHES = ByteSearch.spread('\\');

  /** For the byte after a backslash, the one that the two stand for; 0 if there is none. */
  private static final byte[] ESCAPED = new byte[256];

  static {
    String letters = "\"\\/bfnrt";
    for (int i = 0; i < letters.length(); i++) {
      ESCAPED[letters.charAt(i)] = (byte) "\"\\/\b\f\n\r\t".charAt(i);
    }
  }

  /** Says where a line stops being JSON. */
  private static final class Broken extends Exception {
    private static final long serialVersionUID = 1;

    final int position;
    final boolean betweenTokens;

    Broken(int position, boolean betweenTokens, String problem) {
      super(problem, null, false, false);
      this.position = position;
      this.betweenTokens = betweenTokens;
    }
  }

  private final FieldPath[] fields;
  private final Surrogates surrogates;
  private final byte lineEnd;
  private byte[] decoded = new byte[64];
  private byte[] text = {};
  private int end;
  private @Nullable BatchBuilder rows;
  private int field;
  private int values;
  private int elementCount;
  private boolean emptyArray;
  private boolean escapes;
  private boolean unpaired;

  JsonLineParser(List<FieldPath> fields, Surrogates surrogates, byte lineEnd) {
    this.fields = fields.toArray(FieldPath[]::new);
    this.surrogates = surrogates;
    this.lineEnd = lineEnd;
  }

  /** Returns whether a line is the good start of a value that goes on in the next. */
  static boolean goesOn(byte[] text, int from, int to) {
    JsonLineParser line = new JsonLineParser(List.of(), Surrogates.REPLACED, (byte) '\n');
    line.text = text;
    line.end = to;
    try {
      line.value(line.space(from), FieldPath.OFF, 0);
      return false;
    } catch (Broken e) {
      return e.betweenTokens && e.position == to;
    } catch (BadRecordException e) {
      throw new AssertionError("no value is taken off the path", e);
    }
  }

  static boolean isSpace(byte b) {
    return b == ' ' || b == '\t' || b == '\r' || b == '\n';
  }

  @Override
  public void take(byte[] line, int lineStart, int valueEnd, int to, BatchBuilder builder)
      throws BadRecordException {
    int from = lineStart;
    if (line[from] == JoinedRecords.SAME_LINE) {
      from++;
      builder.pass(-1);
    }
    // Storing a reference costs a collector barrier, which this test saves on nearly every line.
    if (text != line || rows != builder) {
      text = line;
      rows = builder;
    }
    end = valueEnd;
    int start = space(from);
    if (start == end) {
      builder.blank(from, to);
      return;
    }
    try {
      for (field = 0; field < fields.length; field++) {
        if (!takeField(start, builder)) {
          builder.dropValues();
          break;
        }
      }
    } catch (Broken e) {
      builder.dropValues();
      builder.refuse(
          "broken JSON at byte %s%s: %s"
              .formatted(
                  e.position - from + 1,
                  from == lineStart ? "" : " of a later record on this line",
                  e.getMessage()));
    }
    builder.endRow(from, to);
  }

  private boolean takeField(int start, BatchBuilder builder) throws Broken, BadRecordException {
    values = 0;
    emptyArray = false;
    int after = space(value(start, 0, 0));
    if (after != end) {
      if (JoinedRecords.opens(text[start]) && JoinedRecords.opens(text[after])) {
        throw new RewriteRequest((lines, from, to) -> JoinedRecords.part(lines, from, to, lineEnd));
      }
      throw expected(after, "the end of the line");
    } else if (values == 0 && !emptyArray) {
      builder.note(RowProblem.MISSING, fields[field]::describeMiss);
    } else if (values > 1 && fields.length > 1) {
      builder.refuse("a key of several fields takes one value from each, and an array has more");
      return false;
    }
    return values > 0;
  }

  private int value(int from, int path, int depth) throws Broken, BadRecordException {
    byte first = text[from];
    if (first == '{') {
      return object(from, path, depth + 1);
    } else if (first == '[') {
      return array(from, path, depth + 1);
    }
    return scalar(from, path);
  }

  private int object(int from, int path, int depth) throws Broken, BadRecordException {
    byte[] bytes = text;
    int i = open(from, depth);
    if (bytes[i] == '}') {
      return i + 1;
    }
    while (true) {
      if (bytes[i] != '"') {
        throw expected(i, "a name in double quotes");
      }
      int close = string(i + 1);
      int inner = path == FieldPath.OFF ? path : enter(path, i + 1, close);
      i = space(close + 1);
      if (bytes[i] != ':') {
        throw expected(i, "a colon");
      }
      i = space(i + 1);
      // The compiler inlines this call for the usual values, and cannot the recursive one.
      i = space(bytes[i] == '{' || bytes[i] == '[' ? value(i, inner, depth) : scalar(i, inner));
      if (bytes[i] == '}') {
        return i + 1;
      } else if (bytes[i] != ',') {
        throw expected(i, "a comma or }");
      }
      i = space(i + 1);
    }
  }

  private int array(int from, int path, int depth) throws Broken, BadRecordException {
    if (path == FieldPath.OFF) {
      return elements(from, path, FieldPath.EACH, depth);
    }
    int index = fields[field].index(path);
    if (index < 0 && index != FieldPath.EACH) {
      elements(from, FieldPath.OFF, FieldPath.EACH, depth);
      index += elementCount;
    }
    return elements(from, fields[field].enterElement(path), index, depth);
  }

  /** Follows the path into one element of an array, or into each, and sets the element count. */
  private int elements(int from, int path, int index, int depth) throws Broken, BadRecordException {
    int i = open(from, depth);
    if (text[i] == ']') {
      emptyArray |= path != FieldPath.OFF && index == FieldPath.EACH;
      elementCount = 0;
      return i + 1;
    }
    for (int n = 0; ; n++) {
      i = space(value(i, index == FieldPath.EACH || index == n ? path : FieldPath.OFF, depth));
      if (text[i] == ']') {
        elementCount = n + 1;
        return i + 1;
      } else if (text[i] != ',') {
        throw expected(i, "a comma or ]");
      }
      i = space(i + 1);
    }
  }

  private int open(int from, int depth) throws Broken {
    if (depth > JsonSyntax.MAX_DEPTH) {
      throw new Broken(from, false, "nested deeper than the limit of " + JsonSyntax.MAX_DEPTH);
    }
    return space(from + 1);
  }

  private int enter(int path, int from, int to) {
    if (!escapes) {
      return fields[field].enter(path, text, from, to);
    }
    int length = decode(from, to, false);
    return fields[field].enter(path, decoded, 0, length);
  }

  private int scalar(int from, int path) throws Broken, BadRecordException {
    byte first = text[from];
    boolean wanted = path != FieldPath.OFF && fields[field].isReached(path);
    if (first == '"') {
      int close = string(from + 1);
      if (wanted && escapes) {
        foundEscaped(from + 1, close);
      } else if (wanted) {
        found(text, from + 1, close, from + 1);
      }
      return close + 1;
    } else if (first == 'n' || first == 'N') {
      // NaN is how a data frame says that a value is missing.
      return word(from, first == 'n' ? "null" : "NaN");
    }
    int after =
        first == 't' ? word(from, "true") : first == 'f' ? word(from, "false") : number(from);
    if (wanted) {
      found(text, from, after, -1);
    }
    return after;
  }

  private void foundEscaped(int from, int to) throws BadRecordException {
    int length = decode(from, to, surrogates == Surrogates.KEPT);
    found(decoded, 0, length, from);
    if (unpaired && surrogates == Surrogates.BOTH) {
      found(decoded, 0, decode(from, to, true), from);
    }
  }

  /** Hands over a value, and where its string starts in the line, or -1 if it is no string. */
  private void found(byte[] bytes, int from, int to, int stringStart) throws BadRecordException {
    if (rows != null && (rows.isVerbatim() || !ByteSearch.isBlank(bytes, from, to))) {
      values++;
      rows.batch().locateNextKey(stringStart);
      rows.value(field, bytes, from, to);
    }
  }

  /** Returns the position of the closing quote, and notes whether {@link #escapes} came before. */
  private int string(int from) throws Broken {
    int i = ByteSearch.findOrControl(text, from, QUOTES, BACKSLASHES);
    escapes = text[i] != '"';
    return escapes ? restOfString(i) : i;
  }

  private int restOfString(int from) throws Broken {
    int i = from;
    while (text[i] == '\\') {
      i = ByteSearch.findOrControl(text, escape(i), QUOTES, BACKSLASHES);
    }
    if (text[i] != '"') {
      throw new Broken(
          i, false, i == end ? "a string is not closed" : "a string has a control character");
    }
    return i;
  }

  private int escape(int from) throws Broken {
    if (ESCAPED[text[from + 1] & 0xFF] != 0) {
      return from + 2;
    }
    for (int i = from + 1; i < from + 6; i++) {
      if (i == from + 1 ? text[i] != 'u' : !HexFormat.isHexDigit(text[i])) {
        throw new Broken(from, false, "a backslash starts no escape");
      }
    }
    return from + 6;
  }

  private int word(int from, String word) throws Broken {
    for (int i = 0; i < word.length(); i++) {
      if (text[from + i] != word.charAt(i)) {
        throw expected(from, "a value");
      }
    }
    return from + word.length();
  }

  private int number(int from) throws Broken {
    int i = text[from] == '-' ? from + 1 : from;
    if (text[i] == 'I') {
      return word(i, "Infinity");
    } else if (i == from && !isDigit(text[i])) {
      throw expected(from, "a value");
    }
    i = text[i] == '0' ? i + 1 : digits(i);
    if (text[i] == '.') {
      i = digits(i + 1);
    }
    if (text[i] == 'e' || text[i] == 'E') {
      i = digits(text[i + 1] == '+' || text[i + 1] == '-' ? i + 2 : i + 1);
    }
    return i;
  }

  private int digits(int from) throws Broken {
    int i = from;
    while (isDigit(text[i])) {
      i++;
    }
    if (i == from) {
      throw new Broken(i, false, "expected a digit");
    }
    return i;
  }

  private static boolean isDigit(byte b) {
    return b >= '0' && b <= '9';
  }

  private int space(int from) {
    int i = from;
    while (text[i] <= ' ' && i < end && isSpace(text[i])) {
      i++;
    }
    return i;
  }

  /**
   * Puts a checked string into {@link #decoded} as UTF-8, and returns its length. Notes whether it
   * has an {@link #unpaired} surrogate.
   */
  private int decode(int from, int to, boolean keepUnpaired) {
    unpaired = false;
    if (decoded.length < to - from) {
      decoded = new byte[to - from + (to - from) / 2];
    }
    int length = 0;
    for (int i = from; i < to; ) {
      if (text[i] != '\\') {
        int run = ByteSearch.find(text, i, to, '\\') - i;
        System.arraycopy(text, i, decoded, length, run);
        length += run;
        i += run;
      } else if (text[i + 1] != 'u') {
        decoded[length++] = ESCAPED[text[i + 1]];
        i += 2;
      } else {
        char unit = unitAt(i);
        i += 6;
        int point = unit;
        if (text[i] == '\\' && text[i + 1] == 'u' && Character.isSurrogatePair(unit, unitAt(i))) {
          point = Character.toCodePoint(unit, unitAt(i));
          i += 6;
        } else if (Character.isSurrogate(unit)) {
          unpaired = true;
          point = keepUnpaired ? unit : '?';
        }
        length = Surrogates.encode(point, decoded, length);
      }
    }
    return length;
  }

  private char unitAt(int escape) {
    int unit = 0;
    for (int i = escape + 2; i < escape + 6; i++) {
      unit = unit << 4 | HexFormat.fromHexDigit(text[i]);
    }
    return (char) unit;
  }

  private Broken expected(int position, String what) {
    return new Broken(position, true, "expected " + what);
  }
}
