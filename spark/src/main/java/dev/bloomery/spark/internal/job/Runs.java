package dev.bloomery.spark.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Metadata;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.spark.internal.build.Build;
import dev.bloomery.spark.internal.build.BuildInput;
import dev.bloomery.spark.internal.keys.RowKeys;
import dev.bloomery.spark.internal.lookup.FrameLookups;
import dev.bloomery.spark.internal.lookup.MicroBatch;
import dev.bloomery.spark.internal.store.Destination;
import dev.bloomery.spark.internal.store.FilterFile;
import dev.bloomery.spark.internal.store.FilterSet;
import dev.bloomery.spark.internal.store.Storage;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records runs in a {@link RunFolder}, and finds the rows that no earlier one has seen. */
public final class Runs {
  private static final Logger LOG = LoggerFactory.getLogger(Runs.class);

  private final JobOptions job;
  private final String folder;
  private final double rate;
  private final Storage storage;

  /** Takes the most that all the folder's filters together may err. */
  public Runs(JobOptions job, String folder, double rate) throws IOException {
    this.job = job;
    this.rate = Limits.checkRate(rate);
    this.storage = new Storage(job.columns().sparkSession());
    this.folder = storage.qualify(folder);
    if (job.columns().isStreaming()) {
      throw new IllegalArgumentException(
          "a stream's runs are its micro-batches; call this in foreachBatch, with the batch id");
    }
  }

  /** Records a run, and returns its unseen rows. */
  public Dataset<Row> unseen(Dataset<?> frame, Column[] key, String run) throws IOException {
    if (run.isBlank()) {
      throw new IllegalArgumentException("the run id is empty; give one such as the date");
    }
    return unseen(frame, key, run, "", 0);
  }

  /** Records a micro-batch. Its stream is part of its id, since every stream counts from 0. */
  public Dataset<Row> unseen(Dataset<?> frame, Column[] key, long batch) throws IOException {
    Optional<String> stream = MicroBatch.onDriver(frame.sparkSession()).map(MicroBatch::query);
    return stream.isPresent()
        ? unseen(frame, key, stream.get() + "-" + batch, stream.get(), batch)
        : unseen(frame, key, Long.toString(batch));
  }

  private Dataset<Row> unseen(Dataset<?> frame, Column[] key, String run, String stream, long batch)
      throws IOException {
    String name = "run-" + URLEncoder.encode(run, UTF_8).replace("*", "%2A") + ".bloom";
    String path = storage.qualify(folder + "/" + name);
    List<FilterFile> earlier =
        Snapshot.retrying(
            () -> FilterSet.inFolder(folder, storage),
            found -> record(found, new RunFolder(found.files(), path, stream, batch), path));
    Dataset<?> rows = frame;
    if (!earlier.isEmpty()) {
      FilterSet seen = new FilterSet(List.of(folder), earlier, storage);
      LOG.info("run {} drops the keys in {}", run, seen.describe());
      rows = new FrameLookups(seen, key).absent(frame);
    }
    return new FrameLookups(FilterSet.find(List.of(path), storage), key).distinct(rows);
  }

  /** Stores the run's filter, and returns those of the earlier runs. */
  private List<FilterFile> record(Snapshot found, RunFolder runs, String path) throws IOException {
    RowKeys keys =
        found.files().isEmpty()
            ? job.newKeys()
            : job.keysOf(new FilterSet(List.of(folder), found.files(), storage).first());
    if (keys.blocklist().isPresent()) {
      throw new IllegalArgumentException(
          "a blocklist's value has many keys, so it cannot tell repeats; use its KeyRule's keys");
    }
    BuildInput input = job.input(keys);
    try (Destination target = new Destination(path, keys.keys().seed() != 0, storage)) {
      RunFolder.Draft draft = runs.plan(input.estimateCapacity(), rate);
      Metadata notes = job.notesOver(Map.ofEntries(draft.run().note()));
      try (Build build = Build.onto(draft.bases(), input, draft.plan(), notes, target);
          Destination order = new Destination(folder + "/.runs", false, storage)) {
        new Review(input, job.allowed(), target).ofRun(build.stats());
        order.lock();
        found.check();
        target.commit(build.filter());
        for (FilterFile outdated : runs.outdated()) {
          outdated.delete();
        }
      }
    }
    return runs.earlier();
  }
}
