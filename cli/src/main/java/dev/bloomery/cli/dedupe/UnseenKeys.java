package dev.bloomery.cli.dedupe;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.cli.input.pipeline.Batch;
import java.util.Arrays;

/**
 * The keys of a batch that a filter lacked before the batch's turn. Any core can find them, so only
 * they are left for the ordered stage. The filter must never forget: a key that it holds early is
 * then a repeat in its turn too.
 */
final class UnseenKeys implements Batch.Derived {
  /** New keys are looked up twice, which only idle cores can afford. Two are busy as it is. */
  static final boolean PAYS = Runtime.getRuntime().availableProcessors() > 2;

  private final AddableHashedFilter<byte[]> filter;
  private long[] hashes = {};
  private int[] indexes = {};
  private boolean[] answers = {};
  private int count;

  UnseenKeys(AddableHashedFilter<byte[]> filter) {
    this.filter = filter;
  }

  @Override
  public void deriveFrom(Batch batch) {
    int keys = batch.keys().size();
    long[] all = batch.hashes(filter.keys());
    if (hashes.length < keys) {
      hashes = new long[all.length];
      indexes = new int[all.length];
      answers = new boolean[all.length];
    }
    filter.mightContainEachHash(all, 0, keys, answers);
    count = 0;
    for (int key = 0; key < keys; key++) {
      hashes[count] = all[key];
      indexes[count] = key;
      count += answers[key] ? 0 : 1;
    }
  }

  /** Adds them, and returns for each row whether it is new. */
  boolean[] add(Batch batch) {
    filter.addEachHash(hashes, 0, count, answers);
    boolean[] isNew = batch.keyAnswers();
    Arrays.fill(isNew, 0, batch.keys().size(), false);
    for (int i = 0; i < count; i++) {
      isNew[indexes[i]] = answers[i];
    }
    return batch.byRow(isNew, true);
  }
}
