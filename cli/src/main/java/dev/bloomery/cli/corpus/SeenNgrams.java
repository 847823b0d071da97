package dev.bloomery.cli.corpus;

import dev.bloomery.Ability;
import dev.bloomery.AddableHashedFilter;
import dev.bloomery.FilterFullException;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.cli.units.Show;
import dev.bloomery.file.FilterFiles;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.Filters;
import dev.bloomery.screening.ngrams.NgramBatch;
import dev.bloomery.screening.ngrams.NgramRule;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The filter that a run works on: on the heap, or mapped from a scratch file if it is too large. It
 * is never the state's own file, where a killed run would leave half of a shard.
 */
final class SeenNgrams implements Closeable {
  /** What reading, tokens and compression need beside the filter. */
  private static final long WORKING_BYTES = 192 << 20;

  private final OpenFilter open;
  private final AddableHashedFilter<byte[]> filter;
  private final @Nullable FilterLocation scratch;
  private final double rate;
  private final ShardMarks marks;

  /** How many more n-grams are sure to fit. Below 0, the filter is measured. */
  private double room;

  private SeenNgrams(OpenFilter open, @Nullable FilterLocation scratch, long room) {
    this.open = open;
    this.filter = (AddableHashedFilter<byte[]>) open.addable();
    this.scratch = scratch;
    this.rate = open.plan().rate();
    this.marks = new ShardMarks(filter, rate);
    this.room = open.type().can(Ability.GROW) ? Double.POSITIVE_INFINITY : (double) room;
  }

  /** Copies a state, which must have been made by the same rule as these keys. */
  static SeenNgrams load(FilterLocation state, Keys<?> keys, Path scratchName, Console console)
      throws IOException {
    FilterHeader header = FilterFiles.readHeader(Path.of(state.toString()));
    if (!header.keysId().equals(keys.id())) {
      throw new IllegalArgumentException(
          "%s %s; give the same options, or start another state"
              .formatted(state, describe(header.keysId())));
    } else if (header.kind() == FilterKind.SCALABLE) {
      return new SeenNgrams(state.openToChange(), null, 0);
    } else if (header.kind() != FilterKind.BLOOM) {
      throw new IllegalArgumentException(
          "%s is a %s filter, and the state of --ngrams is a bloom or a scalable one"
              .formatted(state, header.kind()));
    }
    OpenFilter stored = state.scan();
    SeenNgrams copy = create(stored.ours().keys(), stored.plan(), scratchName, console);
    Filters.merge(copy.open.ours(), stored.ours());
    copy.room = -1;
    return copy;
  }

  private static String describe(String keysId) {
    return NgramRule.forKeysId(keysId)
        .map(
            rule ->
                "was made by %s --ngrams %s%s"
                    .formatted(
                        rule.folds() ? "build" : "dedupe",
                        rule.n(),
                        rule.crossesLines() && !rule.folds() ? " --drop documents" : ""))
        .orElse("was made without --ngrams");
  }

  /**
   * Makes an empty filter.
   *
   * @param scratchName the file beside which it is mapped, if it has to be
   */
  static SeenNgrams create(Keys<byte[]> keys, FilterPlan plan, Path scratchName, Console console)
      throws IOException {
    if (fitsHeap(plan)) {
      return new SeenNgrams(OpenFilter.create(keys, plan), null, plan.capacity());
    }
    FilterLocation scratch = new FilterLocation(scratchName.toString(), console);
    try {
      return new SeenNgrams(scratch.create(keys, plan, true), scratch, plan.capacity());
    } catch (IOException | RuntimeException failure) {
      scratch.close();
      throw failure;
    }
  }

  static boolean fitsHeap(FilterPlan plan) {
    long heap = Runtime.getRuntime().maxMemory();
    return plan.bytes() <= Math.max(heap / 2, heap - WORKING_BYTES);
  }

  OpenFilter open() {
    return open;
  }

  /** Notes that all of a shard has been added. */
  void addShard(String shard) throws IOException {
    marks.add(shard);
    room -= ShardMarks.capacityFor(1, rate);
  }

  boolean hasShard(String shard) throws IOException {
    return marks.contains(shard);
  }

  /** Adds a batch of a shard's documents, and fails if the filter is then above its rate. */
  void add(NgramBatch documents, String shard) throws IOException {
    try {
      // The n-grams that looked seen by mistake take room too.
      room -= documents.addTo(filter) / (1 - rate);
    } catch (FilterFullException | OutOfMemoryError full) {
      throw new IOException(
          ("%s: the filter cannot grow in a heap of %s; allow more with BLOOMERY_OPTS=-Xmx..., or"
                  + " start again with -n, whose filter is mapped from disk if need be")
              .formatted(shard, Show.size(Runtime.getRuntime().maxMemory())),
          full);
    }
    if (room < 0 && !measure()) {
      throw new IOException(
          ("%s: the filter is full at its capacity of %s, and would drop new text, so dedupe"
                  + " stopped; start again with a larger -n, or with none")
              .formatted(shard, Show.count(open.plan().capacity(), "n-gram")));
    }
  }

  /** Judges the room that is left by the filter's bits, and returns whether it keeps its rate. */
  private boolean measure() {
    FilterStats stats = filter.stats();
    room = (double) (stats.capacity() - stats.estimatedKeys());
    return !stats.overCapacity();
  }

  @Override
  public void close() throws IOException {
    if (scratch != null) {
      scratch.close();
    }
  }
}
