package dev.bloomery.cli.input;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.input.pipeline.RowSink;
import dev.bloomery.cli.input.source.InputException;
import dev.bloomery.cli.input.source.Sources;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.screening.internal.KeyList;
import java.io.File;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;

/**
 * Tells new rows from repeats without a mistake, in two passes over files.
 *
 * <p>The first pass keeps the keys that a filter has seen before: every one that repeats, and a few
 * by chance. In the second, any other key is surely new, and a kept one is new the first time.
 */
public final class ExactDedupe {
  private record Stamp(long length, long modified) {
    static Stamp of(String name) {
      File file = new File(name);
      return new Stamp(file.length(), file.lastModified());
    }
  }

  private final AddableHashedFilter<byte[]> seen;
  private final KeyTable candidates = new KeyTable();
  private final BitSet passed = new BitSet();

  /** Takes an empty filter that forgets nothing. Its rate decides only the memory needed. */
  public ExactDedupe(AddableHashedFilter<byte[]> seen) {
    this.seen = seen;
  }

  /** Gives the destination all rows, each with whether it is new. */
  public void run(Input input, KeyFormat format, RowSink out) throws IOException {
    List<String> names = input.names();
    for (String name : names) {
      Sources.requireReadable(name);
      if (!Sources.isFile(name)) {
        throw new IllegalArgumentException(
            "--exact reads its input twice, so it needs files; save the pipe to one first");
      }
    }
    List<Stamp> stamps = names.stream().map(Stamp::of).toList();
    input.quietly().read(format, ReadPurpose.DEDUPE, this::findCandidates);
    input.read(format, ReadPurpose.DEDUPE, batch -> out.write(batch, decide(batch)), out);
    for (int i = 0; i < names.size(); i++) {
      if (!stamps.get(i).equals(Stamp.of(names.get(i)))) {
        throw new InputException(
            names.get(i), "changed while --exact read it, so the output may be wrong");
      }
    }
  }

  private void findCandidates(Batch batch) {
    KeyList keys = batch.keys();
    long[] hashes = batch.hashes(seen.keys());
    boolean[] isNew = batch.keyAnswers();
    seen.addEachHash(hashes, 0, keys.size(), isNew);
    for (int key = 0; key < keys.size(); key++) {
      if (!isNew[key]) {
        candidates.add(keys, key, hashes[key]);
      }
    }
  }

  private boolean[] decide(Batch batch) {
    KeyList keys = batch.keys();
    long[] hashes = batch.hashes(seen.keys());
    boolean[] isNew = batch.keyAnswers();
    for (int key = 0; key < keys.size(); key++) {
      int number = candidates.find(keys, key, hashes[key]);
      isNew[key] = number == KeyTable.ABSENT || !passed.get(number);
      if (number != KeyTable.ABSENT) {
        passed.set(number);
      }
    }
    return batch.byRow(isNew, true);
  }
}
