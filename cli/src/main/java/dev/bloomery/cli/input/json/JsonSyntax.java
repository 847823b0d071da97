package dev.bloomery.cli.input.json;

import dev.bloomery.cli.input.lines.LineScanner;
import dev.bloomery.cli.input.lines.LineSyntax;
import dev.bloomery.cli.input.pipeline.Chunker;
import dev.bloomery.cli.input.pipeline.Framing;
import dev.bloomery.cli.input.pipeline.Pipeline;
import dev.bloomery.cli.input.pipeline.Syntax;
import dev.bloomery.cli.input.source.Lookahead;
import dev.bloomery.cli.input.source.Source;
import dev.bloomery.cli.input.source.Sources;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * JSON, which is read as lines if its first line starts with a whole record, and otherwise as a
 * document.
 *
 * @param nul whether records end in NUL
 * @param otherwise what reads a text that does not start as JSON, if that is no error
 */
public record JsonSyntax(List<FieldPath> fields, boolean nul, @Nullable Syntax otherwise)
    implements Syntax {
  /** The longest line, and the longest string in a document. */
  static final int MAX_BYTES = 16 << 20;

  /** The most arrays and objects around a value. */
  static final int MAX_DEPTH = 1000;

  @Override
  public void read(Source source, Pipeline pipeline) throws IOException {
    Lookahead text = source.text();
    byte usualEnd = (byte) (nul ? 0 : '\n');
    if (JoinedRecords.areOnFirstLine(text, usualEnd) && (otherwise == null || startsAsJson(text))) {
      readLines(source.through(JoinedRecords.part(text, usualEnd)), pipeline, usualEnd, 1);
      return;
    }
    byte end = LineSyntax.lineEnd(text, nul);
    long line = 1;
    int length = LineSyntax.firstLine(text, end, MAX_BYTES);
    while (length < text.held() && skipSpace(text, 0, length) == length) {
      text.drop(length + 1);
      line++;
      length = LineSyntax.firstLine(text, end, MAX_BYTES);
    }
    if (otherwise != null && !startsAsJson(text)) {
      otherwise.read(source, pipeline);
    } else if (nul || !isDocument(text, length, end)) {
      readLines(source, pipeline, end, line);
    } else if (fields.size() == 1) {
      new JsonDocument(fields.get(0), Surrogates.of(pipeline), line).read(source, pipeline);
    } else {
      throw source.fault(line, "several --field options need JSON Lines; `jq -c '.[]'` makes them");
    }
  }

  private void readLines(Source source, Pipeline pipeline, byte end, long line) throws IOException {
    Surrogates surrogates = Surrogates.of(pipeline);
    new Chunker(
            source,
            pipeline,
            new Framing(end, false, MAX_BYTES),
            () -> new LineScanner(end, new JsonLineParser(fields, surrogates, end)))
        .run(line);
  }

  /** Tells JSON from a plain list, such as one that starts with {@code [Adblock Plus 2.0]}. */
  private static boolean startsAsJson(Lookahead text) {
    int first = skipSpace(text, 0, text.held());
    int second = skipSpace(text, first + 1, text.held());
    return at(text, first) == '{'
        || (at(text, first) == '[' && "{\"\n".indexOf(at(text, second)) >= 0);
  }

  private static boolean isDocument(Lookahead text, int length, byte end) throws IOException {
    if (length >= MAX_BYTES) {
      return true;
    } else if (length == text.held()) {
      text.endLastLine(end);
    }
    int first = skipSpace(text, 0, length);
    if (first == length) {
      return false;
    } else if (JsonLineParser.goesOn(text.bytes(), text.start(), text.start() + length)) {
      return true;
    } else if (at(text, first) != '[') {
      return false;
    }
    // One array is a document, however it is laid out.
    while (skipSpace(text, length, text.held()) == text.held()) {
      if (text.held() > 2 * MAX_BYTES || !text.more(Sources.SAMPLE_BYTES)) {
        return true;
      }
    }
    return false;
  }

  private static int skipSpace(Lookahead text, int from, int to) {
    int i = from;
    while (i < to && JsonLineParser.isSpace(text.bytes()[text.start() + i])) {
      i++;
    }
    return i;
  }

  private static int at(Lookahead text, int index) {
    return index < text.held() ? text.bytes()[text.start() + index] : '\n';
  }
}
