package dev.bloomery.cli.dedupe;

import dev.bloomery.AddableFilter;
import dev.bloomery.AddableHashedFilter;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.store.OpenFilter;
import java.util.Arrays;

/** The keys of a batch that a filter does not hold, each at its first appearance. */
final class NewKeys {
  private final Batch batch;
  private final AddableFilter<byte[]> filter;
  private final boolean[] isNew;
  private final int[] indexes;
  private final long[] hashes;
  private int count;

  /** Looks the batch up. */
  NewKeys(Batch batch, OpenFilter open) {
    int keys = batch.keys().size();
    long[] all = batch.hashes(open.ours().keys());
    this.batch = batch;
    this.filter = open.addable();
    this.isNew = batch.lookUpKeys(filter);
    this.indexes = new int[keys];
    this.hashes = new long[keys];
    HashSet64 seen = new HashSet64(keys);
    for (int key = 0; key < keys; key++) {
      isNew[key] = !isNew[key] && seen.add(all[key]);
      if (isNew[key]) {
        indexes[count] = key;
        hashes[count++] = all[key];
      }
    }
  }

  int count() {
    return count;
  }

  long[] hashes() {
    return Arrays.copyOf(hashes, count);
  }

  /** Returns the index in the batch of the nth new key. */
  int indexOf(int nth) {
    return indexes[nth];
  }

  /** Returns whether each row is new. */
  boolean[] byRow() {
    return batch.byRow(isNew, true);
  }

  /**
   * Adds a range of the new keys to a shared filter. One that another host was first to add is no
   * longer new.
   */
  void claim(int from, int to) {
    boolean[] won = new boolean[to];
    ((AddableHashedFilter<byte[]>) filter).addEachHash(hashes, from, to, won);
    for (int nth = from; nth < to; nth++) {
      isNew[indexes[nth]] = won[nth];
    }
  }

  /** Adds the new keys of the first so many rows. */
  void addRows(int rows) {
    int found = Arrays.binarySearch(indexes, 0, count, batch.keysStart(rows));
    int end = found < 0 ? ~found : found;
    if (filter instanceof AddableHashedFilter<byte[]> hashed) {
      hashed.addEachHash(hashes, 0, end, new boolean[end]);
    } else {
      for (int nth = 0; nth < end; nth++) {
        filter.add(batch.keys().get(indexes[nth]));
      }
    }
  }
}
