package dev.bloomery.cli.corpus;

import dev.bloomery.Keys;
import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.input.source.Sources;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.option.KeyOptions;
import dev.bloomery.cli.option.KindOption;
import dev.bloomery.cli.store.DistinctCount;
import dev.bloomery.cli.store.FilterType;
import dev.bloomery.screening.internal.KeyList;
import dev.bloomery.screening.ngrams.NgramBatch;
import dev.bloomery.screening.ngrams.NgramRule;
import java.io.Flushable;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An input whose rows are documents. They are turned into n-grams on all cores. */
public record Corpus(Input input, KeyFormat format) {
  /** Takes the batches in order. Each row is the document of the same number. */
  interface Reader {
    void accept(Batch rows, NgramBatch documents) throws IOException;
  }

  /** Takes an input, and refuses options that would make its values anything but one text. */
  public static Corpus of(Input input, KeyOptions options, NgramRule rule) {
    KeyFormat text =
        options.formatFor(new FilterType.Native(KindOption.usual()), ReadPurpose.DEDUPE);
    if (!text.isText()) {
      throw new IllegalArgumentException(
          "n-grams are made of one text in each record; "
              + (text.width() > 1 ? "give one --field or --column" : "leave out --keys"));
    }
    return new Corpus(input, new KeyFormat(text.schema(), rule.keys()));
  }

  /** Returns some of its files. */
  Corpus only(List<String> names) {
    return new Corpus(input.only(names), format);
  }

  /** Returns whether it can be read twice. */
  boolean isFiles() {
    return input.names().stream().allMatch(Sources::isFile);
  }

  /** Reads it all, and returns a capacity that holds its distinct n-grams. */
  long countNgrams(Keys<?> keys) throws IOException {
    DistinctCount distinct = new DistinctCount();
    new Corpus(input.quietly(), format)
        .read(
            keys,
            ReadPurpose.DEDUPE,
            documents -> {},
            (rows, documents) -> {
              for (int i = 0, size = documents.size(); i < size; i++) {
                distinct.add(documents.hash(i));
              }
            },
            null);
    return distinct.capacity();
  }

  /**
   * Reads it all.
   *
   * @param ahead what is done with each batch on any core, before its turn
   * @param printed the rows that go to standard output, if any do
   */
  void read(
      Keys<?> keys,
      ReadPurpose use,
      Consumer<NgramBatch> ahead,
      Reader reader,
      @Nullable Flushable printed)
      throws IOException {
    Supplier<Documents> maker = () -> new Documents(new NgramBatch(keys), ahead);
    RecordCheck check = new RecordCheck(input, use);
    Batch.Consumer consumer =
        rows -> {
          check.accept(rows);
          reader.accept(rows, rows.derived(maker).ngrams);
        };
    if (printed == null) {
      input.read(format, use, consumer);
    } else {
      input.read(format, use, consumer, printed);
    }
  }

  private record Documents(NgramBatch ngrams, Consumer<NgramBatch> ahead) implements Batch.Derived {
    @Override
    public void deriveFrom(Batch rows) {
      KeyList texts = rows.keys();
      ngrams.clear();
      for (int row = 0; row < rows.size(); row++) {
        ngrams.add(rows.text(), 0, 0);
        for (int text = rows.keysStart(row); text < rows.keysStart(row + 1); text++) {
          ngrams.extend(texts.array(text), texts.start(text), texts.length(text));
        }
      }
      ahead.accept(ngrams);
    }
  }
}
