package dev.bloomery.cli.input.lines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.cli.input.pipeline.BadRecordException;
import dev.bloomery.cli.input.pipeline.BatchBuilder;
import dev.bloomery.cli.input.pipeline.ByteSearch;
import dev.bloomery.cli.input.pipeline.Chunker;
import dev.bloomery.cli.input.pipeline.Framing;
import dev.bloomery.cli.input.pipeline.Pipeline;
import dev.bloomery.cli.input.pipeline.RowProblem;
import dev.bloomery.cli.input.pipeline.Syntax;
import dev.bloomery.cli.input.source.Lookahead;
import dev.bloomery.cli.input.source.Source;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lines whose value is the first group of a pattern, or its whole match if it has no group. */
public record RegexSyntax(Pattern pattern, boolean nul) implements Syntax {
  @Override
  public void read(Source source, Pipeline pipeline) throws IOException {
    byte end = LineSyntax.lineEnd(source.text(), nul);
    Framing framing = new Framing(end, false, Lookahead.LONGEST_LINE);
    new Chunker(source, pipeline, framing, () -> new LineScanner(end, new Finder(pattern))).run(1);
  }

  /** Shows the matcher a line in place, a character for each byte, unless it is other UTF-8. */
  private static final class Finder implements LineScanner.Taker, CharSequence {
    private final Matcher matcher;
    private final int group;
    private byte[] text = {};
    private int start;
    private int length;

    Finder(Pattern pattern) {
      matcher = pattern.matcher("");
      group = Math.min(1, matcher.groupCount());
    }

    @Override
    public void take(byte[] line, int from, int valueEnd, int to, BatchBuilder rows)
        throws BadRecordException {
      if (ByteSearch.isBlank(line, from, valueEnd)) {
        rows.blank(from, to);
        return;
      }
      text = line;
      start = from;
      length = valueEnd - from;
      String decoded = isAscii() ? "" : new String(line, from, length, UTF_8);
      boolean inPlace = decoded.isEmpty() || decoded.indexOf('\uFFFD') >= 0;
      if (!find(inPlace ? this : decoded)) {
        rows.note(RowProblem.MISSING, () -> "--match finds nothing");
      } else if (inPlace) {
        rows.value(0, line, from + matcher.start(group), from + matcher.end(group));
      } else {
        byte[] value = matcher.group(group).getBytes(UTF_8);
        rows.value(0, value, 0, value.length);
      }
      rows.endRow(from, to);
    }

    private boolean find(CharSequence line) throws BadRecordException {
      try {
        return matcher.reset(line).find() && matcher.end(group) > matcher.start(group);
      } catch (StackOverflowError e) {
        throw new BadRecordException(
            "too long for --match, which repeats a group; repeat a class such as [ab]* instead");
      }
    }

    private boolean isAscii() {
      int all = 0;
      for (int i = start; i < start + length; i++) {
        all |= text[i];
      }
      return all >= 0;
    }

    @Override
    public int length() {
      return length;
    }

    @Override
    public char charAt(int index) {
      return (char) (text[start + index] & 0xFF);
    }

    @Override
    public CharSequence subSequence(int from, int to) {
      return new String(text, start + from, to - from, ISO_8859_1);
    }

    @Override
    public String toString() {
      return new String(text, start, length, ISO_8859_1);
    }
  }
}
