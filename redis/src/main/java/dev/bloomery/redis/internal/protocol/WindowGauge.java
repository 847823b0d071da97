package dev.bloomery.redis.internal.protocol;

import dev.bloomery.FilterFullException;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.redis.AddOutcomeUnknownException;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.KindLayout;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.layout.WindowCells;
import dev.bloomery.redis.internal.store.ManifestTracker;
import dev.bloomery.redis.internal.store.Shard;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Request.Read;
import dev.bloomery.redis.internal.wire.Request.Run;
import dev.bloomery.redis.internal.wire.Script;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Keeps a timed window within its rate, by refusing adds while its current slice is over capacity.
 *
 * <p>Hashes spread evenly, so the first cells stand for the whole window. A handle samples them
 * twice a second, and whenever it has used an eighth of the room that it last found.
 */
public final class WindowGauge {
  /** These hold 64 KiB of a slice, which tells its keys to within 0.5%. */
  private static final int SAMPLE_CELLS = 2048;

  /** The margin for a sample's noise, in units of the square root of the keys that it covers. */
  private static final double NOISE = 4;

  private static final int SHARES_OF_ROOM = 8;
  private static final int STEPS_PER_CAPACITY = 32;

  private final ManifestTracker tracker;

  /** How many more keys may go in before the next sample. */
  private final AtomicLong allowance = new AtomicLong();

  private volatile long sampledAt;

  WindowGauge(ManifestTracker tracker) {
    this.tracker = tracker;
  }

  /** Returns how many keys of a call can go in on the strength of one sample. */
  public static int step(KindLayout layout) {
    return layout.duration().isEmpty()
        ? Integer.MAX_VALUE
        : (int) Math.min(Integer.MAX_VALUE, Math.max(1, layout.capacity() / STEPS_PER_CAPACITY));
  }

  /** Runs an add of so many keys, unless the filter is a timed window with no room for them. */
  <T> Step<T> admit(int keys, Supplier<Step<T>> add) {
    KindLayout layout = tracker.known().live().layout();
    if (layout.duration().isEmpty()) {
      return add.get();
    }
    long recheck = tracker.lifecycle.settings().recheck().toNanos();
    if (allowance.addAndGet(-keys) >= 0 && System.nanoTime() - sampledAt < recheck) {
      return add.get();
    }
    Step<T> admitted = sample(keys).andThen(add);
    // A batch of more than a step can overfill the window by itself, and then its answers are void.
    return keys <= step(layout) ? admitted : admitted.then(it -> checkAfterAdd().map(done -> it));
  }

  private Step<Nothing> checkAfterAdd() {
    return sample(0)
        .recover(RuntimeException.class, e -> Step.fail(new AddOutcomeUnknownException(name(), e)));
  }

  private Step<Nothing> sample(int coming) {
    return tracker.recent().then(manifest -> sample(manifest.live(), coming));
  }

  private Step<Nothing> sample(Generation generation, int coming) {
    if (generation.layout().duration().isEmpty()) {
      return Step.done();
    }
    Stage stage = generation.first();
    Shard shard = tracker.shards(generation, stage).get(0);
    Run clock = shard.run(Script.TIME);
    Read cells = shard.readData(0, Math.min(shard.size, SAMPLE_CELLS * stage.cellBytes()));
    Step<Nothing> sent = tracker.lifecycle.dispatcher().send(List.of(clock, cells));
    return sent.andRun(
        () -> judge(generation, Bytes.parseDecimal(clock.reply()), cells.reply(), coming));
  }

  /** A shard that is missing gives no cells, and the add finds out why. */
  private void judge(Generation generation, long millis, byte[] sample, int coming) {
    WindowCells cells = WindowCells.of(generation);
    Stage stage = generation.first();
    int count = sample.length / stage.cellBytes();
    // If the clock went back, adds go to the newest slice that there is.
    long slice = cells.sliceAt(millis);
    for (int cell = 0; cell < count; cell++) {
      slice = Math.max(slice, WindowCells.newest(sample, cell * stage.cellBytes()));
    }
    long setBits = 0;
    for (int cell = 0; cell < count; cell++) {
      int blockAt = cells.blockAt(sample, cell * stage.cellBytes(), slice);
      for (int at = 0;
          blockAt != WindowCells.NOWHERE && at < KindLayout.BLOCK_BYTES;
          at += Long.BYTES) {
        setBits += Long.bitCount(Bytes.word(sample, blockAt + at));
      }
    }
    BloomPlan plan = stage.plan();
    double share = Math.max(1, count) * (double) stage.cellBytes() / (double) stage.bytes();
    long keys = plan.statsAt(Math.round((double) setBits / share)).estimatedKeys();
    double capacity = (double) plan.capacity();
    double room = capacity + NOISE * Math.sqrt(capacity / share) - (double) keys;
    allowance.set(room < 0 ? 0 : (long) (room / SHARES_OF_ROOM) - coming);
    sampledAt = System.nanoTime();
    if (room < 0) {
      throw new FilterFullException(
          "the window '%s' in Redis is past its capacity of %d keys; it takes more within half its duration, or replace it with a larger one"
              .formatted(name(), plan.capacity()));
    }
  }

  private String name() {
    return tracker.lifecycle.names().filter();
  }
}
