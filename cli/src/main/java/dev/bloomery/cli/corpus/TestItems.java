package dev.bloomery.cli.corpus;

import dev.bloomery.Keys;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.KeySpool;
import dev.bloomery.cli.units.Show;
import dev.bloomery.screening.ngrams.NgramBatch;
import dev.bloomery.screening.ngrams.NgramRule;
import java.io.IOException;
import java.util.stream.IntStream;

/** Reads the texts that {@code build --ngrams} makes a filter of. */
public final class TestItems {
  private final int n;
  private long items;
  private long tooShort;
  private String firstShort = "";

  private TestItems(int n) {
    this.n = n;
  }

  /** Gives a spool their n-grams, and warns of the items that are too short to have one. */
  public static void read(Corpus corpus, Keys<?> keys, KeySpool spool, Console console)
      throws IOException {
    TestItems count = new TestItems(NgramRule.forKeysId(keys.id()).orElseThrow().n());
    corpus.read(
        keys,
        ReadPurpose.LIST,
        documents -> {},
        (rows, documents) -> {
          count.add(rows, documents);
          spool.addHashes(
              IntStream.range(0, documents.size()).mapToLong(documents::hash).toArray());
        },
        null);
    if (count.tooShort > 0) {
      console.warn(
          ("check cannot find %s of %s inside a longer text, as they have fewer than %s words; the"
                  + " first is at %s; a smaller --ngrams finds more")
              .formatted(
                  Show.count(count.tooShort),
                  Show.count(count.items, "item"),
                  count.n,
                  count.firstShort));
    }
  }

  /** N-grams cross an item's lines, so each item is one paragraph. */
  private void add(Batch rows, NgramBatch documents) {
    for (int row = 0; row < rows.size(); row++) {
      for (int i = documents.firstParagraph(row); i < documents.firstParagraph(row + 1); i++) {
        items++;
        if (documents.tokens(i) < n && tooShort++ == 0) {
          firstShort = rows.placeOfKey(rows.keysStart(row));
        }
      }
    }
  }
}
