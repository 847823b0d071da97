package dev.bloomery.redis.internal.transfer;

import dev.bloomery.FilterStats;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.KindLayout;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.layout.WindowCells;
import dev.bloomery.redis.internal.store.Lifecycle;
import dev.bloomery.redis.internal.store.ManifestTracker;
import dev.bloomery.redis.internal.store.Shards;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * {@link Downloads} for a window, as it is at one time.
 *
 * @param shards null if a timed window has none, because no key is live
 * @param ticks the adds so far, or the time
 */
record WindowDownloads(Generation generation, @Nullable Shards shards, long ticks) {
  static WindowDownloads of(ManifestTracker tracker, Generation generation) {
    Lifecycle lifecycle = tracker.lifecycle;
    WindowCells cells = WindowCells.of(generation);
    Shards shards = tracker.shards(generation, generation.first());
    if (!cells.plan().timed()) {
      return new WindowDownloads(
          generation, shards, lifecycle.run(shards.headers()).get(0).tally());
    }
    long now = lifecycle.run(lifecycle.now());
    if (generation.pending() || WindowCells.hasRunOut(generation.horizon(), now)) {
      // Another host may have moved the horizon since the manifest was read, but for later keys.
      return new WindowDownloads(generation, null, now);
    }
    long newest =
        lifecycle.run(shards.headers()).stream().mapToLong(ShardHeader::tally).max().orElseThrow();
    return new WindowDownloads(generation, shards, Math.max(now, newest * cells.sliceTicks()));
  }

  private WindowCells cells() {
    return WindowCells.of(generation);
  }

  /** Returns the live slices, oldest first. */
  private long[] slices() {
    long newest = cells().sliceAt(ticks);
    return LongStream.rangeClosed(Math.max(0, newest - cells().slices()), newest).toArray();
  }

  /** A file has one slice after another, so this reads the shards once for each. */
  FileImage image() {
    long[] slices = slices();
    long sliceBytes = generation.first().plan().bytes();
    return new FileImage(
        generation.spec(),
        generation.layout().shape(1),
        2 * Long.BYTES + slices.length * (Long.BYTES + sliceBytes),
        payload -> {
          payload.putLong(slices.length);
          for (long slice : slices) {
            payload.putLong(slice * cells().sliceTicks());
          }
          for (long slice : slices) {
            write(slice, payload);
          }
          payload.putLong(cells().plan().timed() ? 0 : ticks);
        });
  }

  private void write(long slice, PayloadWriter payload) throws IOException {
    Stage stage = generation.first();
    if (shards == null) {
      for (long word = 0; word < stage.plan().words(); word++) {
        payload.putLong(0);
      }
      return;
    }
    shards.readAll(
        (shard, data) -> {
          byte[] blocks = blocksOf(slice, data);
          long left =
              stage.plan().bytes() - shard.start / stage.cellBytes() * KindLayout.BLOCK_BYTES;
          payload.putBytes(blocks, 0, (int) Math.min(blocks.length, left));
        });
  }

  /** Picks one slice's bits out of a shard's cells. */
  private byte[] blocksOf(long slice, byte[] data) {
    WindowCells cells = cells();
    int cellBytes = generation.first().cellBytes();
    byte[] blocks = new byte[data.length / cellBytes * KindLayout.BLOCK_BYTES];
    for (int cellAt = 0, at = 0;
        at < blocks.length;
        cellAt += cellBytes, at += KindLayout.BLOCK_BYTES) {
      int blockAt = cells.blockAt(data, cellAt, slice);
      if (blockAt != WindowCells.NOWHERE) {
        System.arraycopy(data, blockAt, blocks, at, KindLayout.BLOCK_BYTES);
      }
    }
    return blocks;
  }

  FilterStats stats() {
    long[] slices = slices();
    long[] setBits = new long[slices.length];
    long[] setInAny = {0};
    if (shards != null) {
      shards.readAll(
          (shard, data) -> {
            BitSet union = new BitSet();
            for (int i = 0; i < slices.length; i++) {
              BitSet bits = BitSet.valueOf(blocksOf(slices[i], data));
              setBits[i] += bits.cardinality();
              union.or(bits);
            }
            setInAny[0] += union.cardinality();
          });
    }
    BloomPlan plan = generation.first().plan();
    List<FilterStats> parts = Arrays.stream(setBits).mapToObj(plan::statsAt).toList();
    int allSlices = cells().slices() + 1;
    // A refreshed key has the same bits in each slice, so their union counts it once.
    return new FilterStats(
        generation.layout().capacity(),
        generation.layout().rate(),
        allSlices * plan.bits(),
        parts.stream().mapToDouble(FilterStats::fill).sum() / allSlices,
        plan.statsAt(setInAny[0]).estimatedKeys(),
        Math.min(1, parts.stream().mapToDouble(FilterStats::currentRate).sum()),
        cells().plan().timed() && parts.stream().anyMatch(FilterStats::overCapacity));
  }
}
