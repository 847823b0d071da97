package dev.bloomery.redis.internal.transfer;

import dev.bloomery.FilterKind;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.redis.FilterLostException;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.KindLayout;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.layout.WindowCells;
import dev.bloomery.redis.internal.protocol.Attempt;
import dev.bloomery.redis.internal.protocol.GenerationSwap;
import dev.bloomery.redis.internal.protocol.ShardWrite;
import dev.bloomery.redis.internal.store.Shard;
import dev.bloomery.redis.internal.store.Shards;
import dev.bloomery.redis.internal.transfer.PayloadFile.Section;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.internal.wire.Script;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies filters into shards, a few chunks at a time. Chunks are merged and not just written, so
 * one that arrives twice or late erases nothing.
 */
public final class Uploads {
  /** What one script call merges: 2 ms of work if none of it is clear. */
  private static final int CHUNK_BYTES = 32 << 10;

  private Uploads() {}

  /** Sets every bit that is set in a Bloom filter of the stage's plan. */
  public static void merge(Generation generation, Shards shards, BloomView<?> view) {
    FilterLostException lost = tryMerge(generation, shards, view);
    if (lost != null) {
      throw lost;
    }
  }

  /** Like {@link #merge}, but returns a loss in the stage. A loss in the view is still thrown. */
  public static @Nullable FilterLostException tryMerge(
      Generation generation, Shards shards, BloomView<?> view) {
    boolean[] reading = {false};
    try {
      send(
          generation,
          shards,
          (offset, target) -> {
            reading[0] = true;
            view.readWords(offset / Long.BYTES, Bytes.view(target).asLongBuffer());
            reading[0] = false;
          });
      return null;
    } catch (FilterLostException lost) {
      if (reading[0]) {
        throw lost;
      }
      return lost;
    }
  }

  /** Fills a new generation from the file whose header it was made of. */
  public static void fill(GenerationSwap swap, PayloadFile file) {
    Generation generation = swap.next;
    FilterKind kind = generation.layout().kind();
    if (kind == FilterKind.WINDOW) {
      fillWindow(swap, file);
    } else {
      for (Stage stage : generation.stages()) {
        send(generation, swap.shards(stage), file.next(stage.fileBytes()));
      }
    }
    if (kind == FilterKind.SCALABLE) {
      fillTallies(swap, file.nextLong());
    }
    file.finish();
  }

  private static void fillTallies(GenerationSwap swap, long keysInLast) {
    Stage last = swap.next.last();
    long capacity = last.plan().capacity();
    Limits.checkRange("the file's key count", keysInLast, 0, capacity);
    for (Stage stage : swap.next.stages()) {
      // A shard keeps its share of the room that is left, rounded down.
      long room = stage.equals(last) ? capacity - keysInLast : 0;
      Shards shards = swap.shards(stage);
      shards.dispatcher().run(shards.raiseTally(shard -> shard.quota - shard.shareOf(room)));
    }
  }

  private static void fillWindow(GenerationSwap swap, PayloadFile file) {
    Generation generation = swap.next;
    WindowCells cells = WindowCells.of(generation);
    long sliceBytes = generation.first().plan().bytes();
    int count =
        (int) Limits.checkRange("the file's slices", file.nextLong(), 1, cells.slices() + 1);
    long[] slices = new long[count];
    Arrays.setAll(slices, i -> cells.sliceAt(file.nextLong()));
    long newest = slices[count - 1];
    Arrays.stream(slices)
        .forEach(slice -> Limits.checkRange("a slice", slice, newest - cells.slices(), newest));
    List<Section> bits = Stream.generate(() -> file.next(sliceBytes)).limit(count).toList();
    long adds = file.nextLong();

    int cellBytes = generation.first().cellBytes();
    Shards shards = swap.shards(generation.first());
    send(
        generation,
        shards,
        (offset, target) -> {
          long from = offset / cellBytes * KindLayout.BLOCK_BYTES;
          byte[] blocks = new byte[target.length / cellBytes * KindLayout.BLOCK_BYTES];
          for (int i = 0; i < count; i++) {
            bits.get(i).read(from, blocks);
            for (int cellAt = 0, at = 0; at < blocks.length; cellAt += cellBytes) {
              WindowCells.setNewest(target, cellAt, newest);
              System.arraycopy(
                  blocks,
                  at,
                  target,
                  cells.blockAt(target, cellAt, slices[i]),
                  KindLayout.BLOCK_BYTES);
              at += KindLayout.BLOCK_BYTES;
            }
          }
        });
    long tally = cells.plan().timed() ? newest : adds;
    shards.dispatcher().run(shards.raiseTally(shard -> tally));
  }

  private static void send(Generation generation, Shards shards, Section source) {
    Dispatcher dispatcher = shards.dispatcher();
    Attempt attempt =
        new Attempt(dispatcher, shards.detector(), generation, new long[0], new Attempt.Effects());
    int chunkBytes = CHUNK_BYTES - CHUNK_BYTES % shards.stage().cellBytes();
    int tripBytes = Shards.SLOW_REQUESTS * chunkBytes;
    for (Shard shard : shards.all()) {
      for (int at = 0; at < shard.size; at += tripBytes) {
        byte[] data = new byte[Math.min(tripBytes, shard.size - at)];
        source.read(shard.start + at, data);
        List<ShardWrite> chunks = new ArrayList<>();
        for (int from = 0; from < data.length; from += chunkBytes) {
          byte[] chunk = Arrays.copyOfRange(data, from, Math.min(data.length, from + chunkBytes));
          if (!Arrays.equals(chunk, new byte[chunk.length])) {
            byte[] offset = Bytes.decimal(shard.dataAt + at + from);
            chunks.add(new ShardWrite(attempt, shard, Script.MERGE, offset, chunk));
          }
        }
        dispatcher.run(ShardWrite.sendAll(attempt, chunks));
      }
    }
    // A shard that got no chunk has not been seen yet.
    dispatcher.run(shards.headers());
  }
}
