package dev.bloomery.cli.corpus;

import dev.bloomery.Keys;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.option.OverlapOptions;
import dev.bloomery.cli.option.RowTargetOptions;
import dev.bloomery.cli.option.RowTargetOptions.Mode;
import dev.bloomery.cli.option.SizeOptions;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.output.RowRouter;
import dev.bloomery.cli.output.RowRouter.Targets;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.screening.ngrams.NgramBatch;
import dev.bloomery.screening.ngrams.Overlap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code dedupe --ngrams}. Batches reach the filter one at a time and in order, so the
 * result does not depend on the number of threads.
 */
public final class CorpusDedupe {
  private final Corpus corpus;
  private final Keys<byte[]> keys;
  private final SizeOptions sizing;
  private final RowTargetOptions target;
  private final Console console;
  private final boolean annotates;
  private final RecordEditor editor;
  private final Removals removals;

  /** The input that is being read. */
  private @Nullable String shard;

  /** Takes the keys of a new filter, and refuses options that the input does not allow. */
  public CorpusDedupe(
      Corpus corpus,
      Keys<byte[]> keys,
      SizeOptions sizing,
      OverlapOptions options,
      RowTargetOptions target,
      Console console) {
    Overlap overlap = options.overlap();
    if (options.annotate && !corpus.input().isJson()) {
      throw new IllegalArgumentException("--annotate adds a field to JSON, so it needs --field");
    } else if (corpus.input().isTable() && overlap.drop() != Overlap.Drop.DOCUMENTS) {
      throw new IllegalArgumentException(
          "paragraphs are not cut out of a table's cells; give --drop documents");
    }
    this.corpus = corpus;
    this.keys = keys;
    this.sizing = sizing;
    this.target = target;
    this.console = console;
    this.annotates = options.annotate;
    this.editor = new RecordEditor(overlap, corpus.input().isJson(), annotates);
    this.removals = new Removals(overlap);
  }

  /** Runs with a filter of its own, and selects the documents that stay or those that go. */
  public void run(boolean staying) throws IOException {
    Path scratch = Path.of(System.getProperty("java.io.tmpdir"), "bloomery-" + UUID.randomUUID());
    try (RowRouter out =
            target.select(staying, Mode.PRINT, corpus.input().names(), List.of(), console);
        SeenNgrams seen =
            SeenNgrams.create(
                keys, CorpusSizing.plan(corpus, keys, sizing, false), scratch, console)) {
      read(corpus, seen, out, (rows, documents) -> pass(rows, documents, seen, out));
    }
    report();
  }

  /**
   * Runs with a state, and leaves out the shards that it has taken before.
   *
   * @param stored refuses a stored state that is not what the options ask for
   */
  public void run(boolean staying, FilterLocation state, Consumer<OpenFilter> stored)
      throws IOException {
    if (state.isShared()) {
      throw new IllegalArgumentException(
          "the state of --ngrams is a file, since Redis could not take back half of a shard");
    } else if (target.hasOthers()) {
      throw new IllegalArgumentException(
          "a run with --ngrams and --state could not resume --others; --annotate shows what goes");
    }
    List<String> shards = corpus.input().names();
    state.requireApartFrom(shards);
    Checkpoints checkpoints = new Checkpoints(state, target.folder());
    Path scratch = Path.of(state + ".work");
    if (state.claim()) {
      try (SeenNgrams seen = SeenNgrams.load(state, keys, scratch, console)) {
        stored.accept(seen.open());
        List<String> left = checkpoints.resume(shards, seen, console);
        if (!left.isEmpty()) {
          run(corpus.only(left), seen, select(staying, left, state, checkpoints), checkpoints);
        }
      }
    } else {
      RowRouter out = select(staying, shards, state, checkpoints);
      FilterPlan plan = CorpusSizing.plan(corpus, keys, sizing, true);
      try (SeenNgrams seen = SeenNgrams.create(keys, plan, scratch, console)) {
        run(corpus, seen, out, checkpoints);
      }
    }
    checkpoints.finish();
  }

  private void run(Corpus shards, SeenNgrams seen, RowRouter out, Checkpoints checkpoints)
      throws IOException {
    try (out) {
      read(
          shards,
          seen,
          out,
          (rows, documents) -> {
            // A shard's first batch is empty, and closes the output of the one before.
            pass(rows, documents, seen, out);
            String ended = shard;
            shard = rows.origin().input();
            if (ended != null && !ended.equals(shard)) {
              seen.addShard(ended);
              checkpoints.add(ended);
              // Input that has had no text yet may end as the error of a misspelt --field.
              if (checkpoints.isDue() && shards.input().hadKeys()) {
                checkpoints.save(seen.open());
              }
            }
          });
    }
    if (shard != null) {
      seen.addShard(shard);
      checkpoints.add(shard);
    }
    checkpoints.save(seen.open());
    report();
  }

  private RowRouter select(
      boolean staying, List<String> shards, FilterLocation state, Checkpoints checkpoints)
      throws IOException {
    target.prepare(Mode.REMEMBER, shards, List.of(state.toString()), console);
    Path folder = target.folder();
    Path hidden = folder == null ? null : Files.createDirectories(checkpoints.hidden(folder));
    return new RowRouter(staying, new Targets(console.out(), hidden, null, false));
  }

  private void read(Corpus shards, SeenNgrams seen, RowRouter out, Corpus.Reader reader)
      throws IOException {
    shards.read(
        seen.open().ours().keys(),
        ReadPurpose.DEDUPE,
        documents -> {},
        reader,
        target.hasFolder() ? null : out);
    out.finish();
  }

  private void pass(Batch rows, NgramBatch documents, SeenNgrams seen, RowRouter out)
      throws IOException {
    seen.add(documents, rows.origin().name());
    removals.count(documents);
    out.write(editor.edit(rows, documents), editor.kept());
  }

  private void report() {
    console.report((annotates ? "marked " : "removed ") + removals);
  }
}
