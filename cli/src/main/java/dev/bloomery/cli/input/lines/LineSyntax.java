package dev.bloomery.cli.input.lines;

import dev.bloomery.cli.input.pipeline.BadRecordException;
import dev.bloomery.cli.input.pipeline.BatchBuilder;
import dev.bloomery.cli.input.pipeline.ByteSearch;
import dev.bloomery.cli.input.pipeline.Chunker;
import dev.bloomery.cli.input.pipeline.Framing;
import dev.bloomery.cli.input.pipeline.Pipeline;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.input.pipeline.Syntax;
import dev.bloomery.cli.input.source.Lookahead;
import dev.bloomery.cli.input.source.Source;
import dev.bloomery.cli.input.source.Sources;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.screening.InvalidKeyException;
import dev.bloomery.screening.ListReader;
import dev.bloomery.screening.ListSet;
import dev.bloomery.screening.PlainLists;
import dev.bloomery.screening.internal.KeyType;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Records that are lines, each its own value.
 *
 * @param nul whether they end in NUL
 */
public record LineSyntax(boolean nul, Consumer<String> warnings) implements Syntax {
  /** How much text with CR and no LF shows that its lines end in CR, as on old Macs. */
  private static final int EVIDENCE_BYTES = 1 << 20;

  /** How much of a list shows what it is. */
  private static final int HEAD_BYTES = 64 << 10;

  @Override
  public void read(Source source, Pipeline pipeline) throws IOException {
    byte end = lineEnd(source.text(), nul);
    Framing framing = new Framing(end, false, Lookahead.LONGEST_LINE);
    boolean isList = pipeline.use() == ReadPurpose.LIST;
    if (isList) {
      checkList(source, pipeline.format());
    }
    ListSet lists = pipeline.lists();
    if (lists == null) {
      LineScanner.Taker whole =
          isList && pipeline.format().isDigits()
              ? LineSyntax::takeUnlessComment
              : (text, from, valueEnd, to, rows) -> rows.wholeLine(text, from, valueEnd, to);
      new Chunker(source, pipeline, framing, () -> new LineScanner(end, whole)).run(1);
      return;
    }
    ListReader list = lists.newReader();
    LineScanner.Taker entries =
        (text, from, valueEnd, to, rows) -> rows.listLine(list, text, from, valueEnd, to);
    new Chunker(source, pipeline, framing, () -> new LineScanner(end, entries)).inOrder().run(1);
    ListReader.Faults faults = list.end().orElse(null);
    if (faults != null) {
      BatchBuilder rows = pipeline.start(new byte[0]);
      try {
        for (long i = 0; i < faults.count(); i++) {
          rows.refuse(String.valueOf(faults.first().getMessage()));
        }
      } catch (BadRecordException e) {
        rows.fail(e);
      }
      pipeline.deliver(rows, faults.line());
    }
  }

  private static void takeUnlessComment(
      byte[] text, int from, int valueEnd, int to, BatchBuilder rows) throws BadRecordException {
    if (!PlainLists.isComment(text, from, valueEnd - from)) {
      rows.wholeLine(text, from, valueEnd, to);
    }
  }

  /** Returns the byte that ends the lines of a text. */
  public static byte lineEnd(Lookahead text, boolean nul) throws IOException {
    if (nul) {
      return 0;
    } else if (firstLine(text, '\n', EVIDENCE_BYTES) < text.held()) {
      return '\n';
    }
    boolean cr = ByteSearch.find(text.bytes(), text.start(), text.end(), '\r') < text.end() - 1;
    return (byte) (cr ? '\r' : '\n');
  }

  /**
   * Reads ahead to the first line's end, and returns its length, or what is held if it has none.
   */
  public static int firstLine(Lookahead text, int end, int limit) throws IOException {
    int length = 0;
    do {
      length = ByteSearch.find(text.bytes(), text.start() + length, text.end(), end) - text.start();
    } while (length == text.held() && length < limit && text.more(Sources.SAMPLE_BYTES));
    return length;
  }

  /** Refuses a list that would be misread. */
  private void checkList(Source source, KeyFormat format) throws IOException {
    Lookahead text = source.text();
    if (source.isPacked()) {
      text.hold(HEAD_BYTES);
    }
    int head = Math.min(text.held(), HEAD_BYTES);
    try {
      if (format.isText() || format.schema().types().equals(List.of(KeyType.WORD))) {
        PlainLists.refuseHunspell(text.bytes(), text.start(), head);
      }
    } catch (InvalidKeyException e) {
      throw source.fault(0, String.valueOf(e.getMessage()));
    }
    int word = 0;
    while (word < head && text.bytes()[text.start() + word] > ' ') {
      word++;
    }
    if (format.isText() && PlainLists.hashLength(text.bytes(), text.start(), word) < word) {
      warnings.accept(
          source.origin().name()
              + ": the counts are part of the keys; --keys hex reads HASH:count as HASH");
    }
  }
}
