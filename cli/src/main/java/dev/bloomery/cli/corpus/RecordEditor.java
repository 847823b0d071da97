package dev.bloomery.cli.corpus;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.ByteSearch;
import dev.bloomery.cli.input.source.InputException;
import dev.bloomery.screening.internal.KeyList;
import dev.bloomery.screening.ngrams.NgramBatch;
import dev.bloomery.screening.ngrams.Overlap;
import java.io.ByteArrayOutputStream;

/**
 * Copies records without their repeated paragraphs, or with a note of those. It works on the bytes
 * as they were read, so that escapes, spacing and all other fields stay as they are.
 */
final class RecordEditor {
  private static final long QUOTES = ByteSearch.spread('"');
  private static final long BACKSLASHES = ByteSearch.spread('\\');

  private static final class Buffer extends ByteArrayOutputStream {
    byte[] array() {
      return buf;
    }
  }

  private final Overlap overlap;
  private final boolean json;
  private final boolean annotates;
  private final Buffer buffer = new Buffer();
  private final StringBuilder note = new StringBuilder();
  private final int[] ends = new int[Batch.MAX_ROWS];
  private final boolean[] kept = new boolean[Batch.MAX_ROWS];
  private final Batch edited = new Batch();

  RecordEditor(Overlap overlap, boolean json, boolean annotates) {
    this.overlap = overlap;
    this.json = json;
    this.annotates = annotates;
  }

  /** Returns the edited rows, which are good until the next call. Those that go are left whole. */
  Batch edit(Batch rows, NgramBatch documents) throws InputException {
    if (rows.size() == 0) {
      return rows;
    }
    buffer.reset();
    int count = 0;
    for (int row = 0; row < rows.size(); row++) {
      boolean hasText = rows.keysStart(row) < rows.keysStart(row + 1);
      if (!hasText && ByteSearch.isBlank(rows.text(), rows.rowStart(row), rows.rowEnd(row) - 1)) {
        // Reading keeps a run's first blank line, which a resumed run would find elsewhere.
        continue;
      }
      boolean goes = overlap.dropsDocument(documents, row);
      int copied = rows.rowStart(row);
      if (annotates && hasText) {
        copied = annotate(rows, documents, row, goes);
      } else if (!goes) {
        copied = cut(rows, documents, row);
      }
      copy(rows, copied, rows.rowEnd(row));
      kept[count] = annotates || !goes;
      ends[count++] = buffer.size();
    }
    edited.start(buffer.array());
    edited.place(rows.origin(), 0);
    for (int row = 0; row < count; row++) {
      edited.addRow(row == 0 ? 0 : ends[row - 1], ends[row], 0);
    }
    return edited;
  }

  /** Returns, for each of the edited rows, whether it stays. */
  boolean[] kept() {
    return kept;
  }

  /** Copies a row up to the end of its last cut, and returns that position. */
  private int cut(Batch rows, NgramBatch documents, int row) throws InputException {
    KeyList texts = rows.keys();
    int copied = rows.rowStart(row);
    int paragraph = documents.firstParagraph(row);
    for (int text = rows.keysStart(row); text < rows.keysStart(row + 1); text++) {
      // Paragraphs are located only as far as the last that goes.
      int located = paragraph;
      int at = json ? rows.stringStart(text) : texts.start(text);
      for (int end = 0; end < texts.length(text); end = documents.end(paragraph++)) {
        // In JSON, a number has no place, and cannot be cut.
        if (at >= 0 && overlap.dropsParagraph(documents, paragraph)) {
          if (!json && texts.array(text) != rows.text()) {
            throw new InputException(
                rows.placeOfKey(text), "cannot cut a paragraph out of this; give --drop documents");
          }
          while (located < paragraph) {
            at = skip(rows.text(), at, documents, located++);
          }
          copy(rows, copied, at);
          at = skip(rows.text(), at, documents, located++);
          copied = at;
        }
      }
    }
    return copied;
  }

  /** Returns where the paragraph that starts at a position of a record ends. */
  private int skip(byte[] record, int from, NgramBatch documents, int paragraph) {
    if (!json) {
      return from + documents.end(paragraph) - documents.start(paragraph);
    }
    int at = ByteSearch.findOrControl(record, from, QUOTES, BACKSLASHES);
    for (; record[at] == '\\'; at = ByteSearch.findOrControl(record, at + 2, QUOTES, BACKSLASHES)) {
      if (record[at + 1] == 'n') {
        return at + 2;
      } else if (record[at + 1] == 'u' && isLineFeed(record, at + 2)) {
        return at + 6;
      }
    }
    return at;
  }

  private static boolean isLineFeed(byte[] hex, int at) {
    return hex[at] == '0' && hex[at + 1] == '0' && hex[at + 2] == '0' && (hex[at + 3] | ' ') == 'a';
  }

  /** Copies a row up to its closing brace, adds the note, and returns the position of the brace. */
  private int annotate(Batch rows, NgramBatch documents, int row, boolean goes)
      throws InputException {
    int brace = rows.rowEnd(row) - 1;
    while ((rows.text()[brace] & 0xFF) <= ' ') {
      brace--;
    }
    if (rows.text()[brace] != '}') {
      throw new InputException(
          rows.placeOfKey(rows.keysStart(row)),
          "--annotate adds a field, so it needs JSON objects");
    }
    note.setLength(0);
    note.append(",\"repeats\":{\"drop\":").append(goes);
    noteCounts(documents.ngramsInDocument(row), documents.seenInDocument(row));
    note.append(",\"spans\":[");
    noteSpans(rows, documents, row);
    note.append("]}");
    copy(rows, rows.rowStart(row), brace);
    buffer.writeBytes(note.toString().getBytes(US_ASCII));
    return brace;
  }

  private void noteSpans(Batch rows, NgramBatch documents, int row) {
    KeyList texts = rows.keys();
    int first = rows.keysStart(row);
    int last = rows.keysStart(row + 1) - 1;
    int paragraph = documents.firstParagraph(row);
    String opening = "{";
    for (int text = first; text <= last; text++) {
      int counted = 0;
      int characters = 0;
      for (int end = 0; end < texts.length(text); end = documents.end(paragraph++)) {
        if (overlap.dropsParagraph(documents, paragraph)) {
          note.append(opening);
          opening = ",{";
          if (first < last) {
            note.append("\"text\":").append(text - first).append(',');
          }
          characters += codePoints(texts, text, counted, end);
          note.append("\"start\":").append(characters);
          counted = documents.end(paragraph);
          characters += codePoints(texts, text, end, counted);
          note.append(",\"end\":").append(characters);
          noteCounts(documents.ngrams(paragraph), documents.seen(paragraph));
          note.append('}');
        }
      }
    }
  }

  private void noteCounts(int ngrams, int seen) {
    note.append(",\"ngrams\":").append(ngrams).append(",\"seen\":").append(seen);
  }

  /** Counts the bytes of UTF-8 that start a character, in a range of a text. */
  private static int codePoints(KeyList texts, int text, int from, int to) {
    byte[] bytes = texts.array(text);
    int count = 0;
    for (int i = texts.start(text) + from, end = texts.start(text) + to; i < end; i++) {
      count += (bytes[i] & 0xC0) == 0x80 ? 0 : 1;
    }
    return count;
  }

  private void copy(Batch rows, int from, int to) {
    buffer.write(rows.text(), from, to - from);
  }
}
