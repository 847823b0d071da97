package dev.bloomery.screening.ngrams;

/**
 * Decides what counts as a repeat, once an {@link NgramBatch} has been added to a filter.
 *
 * @param share a paragraph or document goes if more than this share of its n-grams was seen
 * @param drop which of the two can go
 */
public record Overlap(double share, Drop drop) {
  /** Drops the paragraphs and documents of which more than 80% was seen. */
  public static final Overlap DEFAULT = new Overlap(0.8, Drop.BOTH);

  /** What can go. A document with no token left after its paragraphs have gone always does. */
  public enum Drop {
    /** Paragraphs by their own share, and documents by their total. */
    BOTH,
    /** Paragraphs alone. */
    PARAGRAPHS,
    /** Documents alone, so that each stays whole or goes whole. */
    DOCUMENTS
  }

  /** Refuses a share that nothing could be over. */
  public Overlap {
    if (!(share >= 0 && share < 1)) {
      throw new IllegalArgumentException(
          "the overlap must be at least 0 and less than 1, got " + share);
    }
  }

  /** Returns whether a paragraph is to be cut from its document. */
  public boolean dropsParagraph(NgramBatch batch, int paragraph) {
    return drop != Drop.DOCUMENTS && isExceeded(batch.seen(paragraph), batch.ngrams(paragraph));
  }

  /** Returns whether a whole document goes. One without n-grams never does. */
  public boolean dropsDocument(NgramBatch batch, int document) {
    int seen = batch.seenInDocument(document);
    if (seen == 0) {
      return false;
    } else if (drop != Drop.PARAGRAPHS && isExceeded(seen, batch.ngramsInDocument(document))) {
      return true;
    }
    for (int i = batch.firstParagraph(document); i < batch.firstParagraph(document + 1); i++) {
      if (batch.tokens(i) > 0 && !dropsParagraph(batch, i)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Dividing rounds as a decimal share does, so 57 of 100 is not over 0.57. Multiplying would be.
   */
  private boolean isExceeded(int seen, int ngrams) {
    return seen > 0 && (double) seen / ngrams > share;
  }
}
