package dev.bloomery.cli.corpus;

import dev.bloomery.cli.units.Show;
import dev.bloomery.screening.ngrams.NgramBatch;
import dev.bloomery.screening.ngrams.Overlap;

/** Counts what a run removes. The paragraphs of a document that goes count as removed too. */
final class Removals {
  private final Overlap overlap;
  private long documents;
  private long paragraphs;
  private long bytes;
  private long removedDocuments;
  private long removedParagraphs;
  private long removedBytes;

  Removals(Overlap overlap) {
    this.overlap = overlap;
  }

  void count(NgramBatch batch) {
    documents += batch.documents();
    for (int document = 0; document < batch.documents(); document++) {
      boolean goes = overlap.dropsDocument(batch, document);
      removedDocuments += goes ? 1 : 0;
      for (int i = batch.firstParagraph(document); i < batch.firstParagraph(document + 1); i++) {
        int length = batch.end(i) - batch.start(i);
        int unlessBlank = Math.min(1, batch.tokens(i));
        bytes += length;
        paragraphs += unlessBlank;
        if (goes || overlap.dropsParagraph(batch, i)) {
          removedBytes += length;
          removedParagraphs += unlessBlank;
        }
      }
    }
  }

  @Override
  public String toString() {
    return "%s of %s%s and %s of %s of text (%s%%)"
        .formatted(
            Show.count(removedDocuments),
            Show.count(documents, "document"),
            overlap.drop() == Overlap.Drop.DOCUMENTS
                ? ""
                : ", "
                    + Show.count(removedParagraphs)
                    + " of "
                    + Show.count(paragraphs, "paragraph"),
            Show.count(removedBytes),
            Show.count(bytes, "byte"),
            Show.figure(100.0 * removedBytes / Math.max(1, bytes)));
  }
}
