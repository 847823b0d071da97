package dev.bloomery.redis.internal.transfer;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.protocol.CountingProtocol;
import dev.bloomery.redis.internal.store.ManifestTracker;
import dev.bloomery.redis.internal.store.Shard;
import dev.bloomery.redis.internal.store.Shards;
import dev.bloomery.redis.internal.wire.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.LongBuffer;
import java.util.List;

/** Reads all of a generation, a shard at a time and blocking: into a file, or into statistics. */
public record Downloads(ManifestTracker tracker, Generation generation) {
  /** Writes the file that the heap's filter of this kind would. */
  public void save(OutputStream out) throws IOException {
    image().write(out);
  }

  /** Returns the file, without reading its payload. */
  public FileImage image() {
    FilterKind kind = generation.layout().kind();
    if (kind == FilterKind.WINDOW) {
      return WindowDownloads.of(tracker, generation).image();
    }
    List<Stage> stages = generation.ready();
    boolean hasCount = kind == FilterKind.SCALABLE;
    return new FileImage(
        generation.spec(),
        generation.layout().shape(stages.size()),
        stages.stream().mapToLong(Stage::fileBytes).sum() + (hasCount ? Long.BYTES : 0),
        payload -> {
          for (Stage stage : stages) {
            copy(stage, payload);
          }
          if (hasCount) {
            // The count comes last, so that it covers keys that were added during the save.
            payload.putLong(keysIn(stages.get(stages.size() - 1)));
          }
        });
  }

  private long keysIn(Stage stage) {
    List<ShardHeader> headers = tracker.lifecycle.run(shards(stage).headers());
    return Math.min(headers.stream().mapToLong(ShardHeader::tally).sum(), stage.plan().capacity());
  }

  private void copy(Stage stage, PayloadWriter payload) throws IOException {
    long bytes = stage.fileBytes();
    shards(stage)
        .readAll(
            (shard, data) ->
                payload.putBytes(data, 0, (int) Math.min(shard.size, bytes - shard.start)));
  }

  /** Fills a buffer with a Bloom filter's words from an index on. */
  public void readWords(long from, LongBuffer target) {
    Shards shards = shards(generation.first());
    long fullSize = shards.get(0).size;
    for (long at = from * Long.BYTES; target.hasRemaining(); ) {
      Shard shard = shards.get((int) (at / fullSize));
      int offset = (int) (at - shard.start);
      int length = (int) Math.min(shard.size - offset, (long) target.remaining() * Long.BYTES);
      target.put(Bytes.view(shards.read(shard, offset, length)).asLongBuffer());
      at += length;
    }
  }

  public FilterStats stats() {
    return switch (generation.layout().kind()) {
      case WINDOW -> WindowDownloads.of(tracker, generation).stats();
      case SCALABLE -> scalableStats();
      case COUNTING -> countingStats();
      default -> bitStats(generation.first());
    };
  }

  private FilterStats bitStats(Stage stage) {
    return stage.plan().statsAt(tracker.lifecycle.run(shards(stage).countSetBits()));
  }

  /** Reports as its capacity the keys that fit before the next stage opens. */
  private FilterStats scalableStats() {
    List<FilterStats> parts = generation.ready().stream().map(this::bitStats).toList();
    long bits = parts.stream().mapToLong(FilterStats::bits).sum();
    return new FilterStats(
        parts.stream().mapToLong(FilterStats::capacity).sum(),
        generation.layout().rate(),
        bits,
        parts.stream().mapToDouble(part -> part.fill() * part.bits()).sum() / bits,
        parts.stream().mapToLong(FilterStats::estimatedKeys).sum(),
        Math.min(1, parts.stream().mapToDouble(FilterStats::currentRate).sum()),
        false);
  }

  private FilterStats countingStats() {
    Stage stage = generation.first();
    long[] used = {0};
    shards(stage)
        .readAll(
            (shard, data) -> {
              for (int at = 0; at < data.length; at += CountingProtocol.GROUP_BYTES) {
                used[0] += Long.bitCount(CountingProtocol.usedIn(data, at));
              }
            });
    FilterStats plain = stage.plan().statsAt(used[0]);
    return new FilterStats(
        plain.capacity(),
        plain.rate(),
        stage.fileBytes() * Byte.SIZE,
        plain.fill(),
        plain.estimatedKeys(),
        plain.currentRate());
  }

  private Shards shards(Stage stage) {
    return tracker.shards(generation, stage);
  }
}
