package dev.bloomery.cli.input;

import dev.bloomery.Filter;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.ProblemCount;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.input.pipeline.RowSink;
import dev.bloomery.cli.input.source.InputException;
import dev.bloomery.cli.keys.KeyFormat;
import java.io.IOException;
import java.util.BitSet;

/**
 * A check without false positives, in three passes: the input, for the keys that pass the filter;
 * the list, for which of those are really in it; and the rows that the first pass put aside.
 *
 * <p>Only the keys that passed are in memory. The rows wait in a file, since the input may be a
 * pipe.
 */
final class ExactCheck {
  private final KeyFormat format;
  private final Filter<byte[]> filter;
  private final Keys<byte[]> hashing;
  private final KeyTable candidates = new KeyTable();
  private final BitSet listed = new BitSet();
  private final ProblemCount notInFilter = new ProblemCount();
  private int[] numbers = {};
  private long entries;

  ExactCheck(KeyFormat format, Filter<byte[]> filter) {
    this.format = format;
    this.filter = filter;
    this.hashing = filter instanceof HashedFilter<byte[]> hashed ? hashed.keys() : Keys.BYTES;
  }

  void run(Input input, Input list, RowSink out) throws IOException {
    try (RowSpool rows = new RowSpool()) {
      input.read(
          format, ReadPurpose.CHECK, batch -> rows.add(batch, number(batch), out.takes(false)));
      list.read(format, ReadPurpose.LIST, this::confirm);
      requireSameList();
      rows.replay(listed::get, out);
    }
  }

  /** Returns, for each key, its number if it passes the filter. */
  private int[] number(Batch batch) {
    boolean[] passed = batch.lookUpKeys(filter);
    long[] hashes = batch.hashes(hashing);
    if (numbers.length < batch.keys().size()) {
      numbers = new int[2 * batch.keys().size()];
    }
    for (int key = 0; key < batch.keys().size(); key++) {
      numbers[key] = passed[key] ? candidates.add(batch.keys(), key, hashes[key]) : KeyTable.ABSENT;
    }
    return numbers;
  }

  private void confirm(Batch batch) {
    boolean[] passed = batch.lookUpKeys(filter);
    long[] hashes = batch.hashes(hashing);
    entries += batch.keys().size();
    // The filter may have been built by a command that knew this row for a header.
    boolean heading = batch.header() != null;
    for (int i = 0; i < batch.keys().size(); i++) {
      int key = i;
      int number = candidates.find(batch.keys(), key, hashes[key]);
      if (number != KeyTable.ABSENT) {
        listed.set(number);
      } else if (!passed[key] && !heading) {
        notInFilter.count(() -> batch.placeOfKey(key));
      }
    }
  }

  /** An entry that the filter lacks would turn true matches into clean misses. */
  private void requireSameList() throws InputException {
    if (notInFilter.total() > 0) {
      throw new InputException(
          notInFilter.first(),
          ("%s of the list's %s entries are not in the filter, so --exact would miss them; rebuild"
                  + " the filter, or give the list that it was built from, with --exact-column or"
                  + " --exact-field if that is a table or JSON")
              .formatted(notInFilter.total(), entries));
    }
  }
}
