package dev.bloomery.cli.corpus;

import dev.bloomery.HashedFilter;
import dev.bloomery.MappedFilter;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.output.RowRouter;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.cli.units.Show;
import dev.bloomery.screening.ngrams.NgramBatch;
import java.io.File;
import java.io.IOException;

/**
 * One run of {@code check} with a filter of n-grams. Lookups change nothing, so all cores do them.
 */
public final class CorpusCheck {
  /** Copying so many bytes of a mapped filter takes the time that it saves on one byte of text. */
  private static final int FILTER_BYTES_PER_BYTE = 8;

  private final OpenFilter open;
  private final double rate;
  private final int hits;
  private final boolean[] matches = new boolean[Batch.MAX_ROWS];
  private long documents;
  private long matched;

  /** The sum of the documents' chances to match by mistake. */
  private double mistakes;

  /** Takes the filter, and how many of a document's n-grams in it make a match. */
  public CorpusCheck(OpenFilter open, int hits) {
    if (hits < 1) {
      throw new IllegalArgumentException("--hits must be at least 1, got " + hits);
    }
    this.open = open;
    this.rate = open.plan().rate();
    this.hits = hits;
  }

  /**
   * Routes each document, and says what the filter's rate means for them.
   *
   * @param prints whether rows go to standard output
   */
  public void run(Corpus corpus, RowRouter out, boolean prints, Console console)
      throws IOException {
    HashedFilter<byte[]> filter =
        (HashedFilter<byte[]>) (isWorthCopying(corpus) ? open.onHeap() : open).filter();
    corpus.read(
        filter.keys(),
        ReadPurpose.CHECK,
        batch -> batch.lookUpIn(filter),
        (rows, batch) -> out.write(rows, judge(batch)),
        prints ? out : null);
    out.flush();
    console.report(
        ("%s of %s matched; at a rate of %s for each n-gram, a clean document's chance to match is"
                + " at most %s on average")
            .formatted(
                Show.count(matched),
                Show.count(documents, "document"),
                Show.rate(rate),
                Show.rate(mistakes / Math.max(1, documents))));
  }

  /** The heap has huge pages and the kernels in C, which a mapping lacks. */
  private boolean isWorthCopying(Corpus corpus) {
    long bytes = corpus.input().names().stream().mapToLong(name -> new File(name).length()).sum();
    return open.filter() instanceof BloomView
        && open.filter() instanceof MappedFilter
        && SeenNgrams.fitsHeap(open.plan())
        && (!corpus.isFiles() || bytes * FILTER_BYTES_PER_BYTE >= open.plan().bytes());
  }

  private boolean[] judge(NgramBatch batch) {
    documents += batch.documents();
    for (int i = 0; i < batch.documents(); i++) {
      matches[i] = batch.seenInDocument(i) >= hits;
      matched += matches[i] ? 1 : 0;
      // Markov's inequality, which also holds for a document that repeats its own n-grams.
      mistakes += Math.min(1, batch.ngramsInDocument(i) * rate / hits);
    }
    return matches;
  }
}
