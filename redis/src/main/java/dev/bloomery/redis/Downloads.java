package dev.bloomery.redis;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.PayloadWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.LongBuffer;
import java.util.List;

/** Reads all of a generation, a shard at a time and blocking: into a file, or into statistics. */
record Downloads(Follower follower, Generation generation) {
  /** Writes the file that the heap's filter of this kind would. */
  void save(OutputStream out) throws IOException {
    image().write(out);
  }

  /** Returns the file, without reading its payload. */
  FileImage image() {
    Scheme scheme = generation.scheme();
    if (scheme instanceof Scheme.Window) {
      return WindowDownloads.of(follower, generation).image();
    } else if (scheme instanceof Scheme.Scalable scalable) {
      return scalableImage(scalable);
    } else {
      Stage stage = generation.first();
      return new FileImage(
          generation.spec(), scheme.shape(), fileBytes(stage), payload -> copy(stage, payload));
    }
  }

  private FileImage scalableImage(Scheme.Scalable scheme) {
    List<Stage> stages = generation.ready();
    Scheme saved = new Scheme.Scalable(scheme.growth(), stages.stream().map(Stage::plan).toList());
    return new FileImage(
        generation.spec(),
        saved.shape(),
        stages.stream().mapToLong(Downloads::fileBytes).sum() + Long.BYTES,
        payload -> {
          for (Stage stage : stages) {
            copy(stage, payload);
          }
          // The count comes last, so that it covers keys that were added during the save.
          Stage last = stages.get(stages.size() - 1);
          List<Head> heads = follower.lifecycle.run(shards(last).heads());
          long keys = heads.stream().mapToLong(Head::tally).sum();
          payload.putLong(Math.min(keys, last.plan().capacity()));
        });
  }

  /** Returns a stage's size without what pads its last cell. */
  private static long fileBytes(Stage stage) {
    return stage.plan().bytes() * (stage.cellBytes() / Scheme.BLOCK_BYTES);
  }

  private void copy(Stage stage, PayloadWriter payload) throws IOException {
    long bytes = fileBytes(stage);
    shards(stage)
        .readAll(
            (shard, data) ->
                payload.putBytes(data, 0, (int) Math.min(shard.size, bytes - shard.start)));
  }

  /** Fills a buffer with a Bloom filter's words from an index on. */
  void readWords(long from, LongBuffer target) {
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

  FilterStats stats() {
    return switch (generation.scheme().kind()) {
      case WINDOW -> WindowDownloads.of(follower, generation).stats();
      case SCALABLE -> scalableStats();
      case COUNTING -> countingStats();
      default -> bitStats(generation.first());
    };
  }

  private FilterStats bitStats(Stage stage) {
    return stage.plan().statsAt(follower.lifecycle.run(shards(stage).countSetBits()));
  }

  /** Reports as its capacity the keys that fit before the next stage opens. */
  private FilterStats scalableStats() {
    List<FilterStats> parts = generation.ready().stream().map(this::bitStats).toList();
    long bits = parts.stream().mapToLong(FilterStats::bits).sum();
    return new FilterStats(
        parts.stream().mapToLong(FilterStats::capacity).sum(),
        generation.scheme().rate(),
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
        fileBytes(stage) * Byte.SIZE,
        plain.fill(),
        plain.estimatedKeys(),
        plain.currentRate());
  }

  private Shards shards(Stage stage) {
    return follower.shards(generation, stage);
  }
}
