package dev.bloomery.internal.window;

import dev.bloomery.internal.bloom.BloomBits;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.scalable.Growth;
import dev.bloomery.internal.scalable.Stages;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A ring as docs/format.md lays it out. Its size is fixed when it is made, though adds go on. */
final class StoredRing {
  /** Far beyond any real tick, and far from overflow. */
  private static final long MOST_TICKS = 1L << 62;

  /** Stages at least double, so no filter has this many. */
  private static final int MOST_STAGES = 64;

  private final List<Slice> slices;

  /** The overflows of the slices that have one. */
  private final Map<Slice, Stages.Snapshot> overflows;

  StoredRing(WindowRing ring) {
    slices = ring.slices();
    overflows = ring.hasGrown() ? snapshotsOf(slices) : Map.of();
  }

  private static Map<Slice, Stages.Snapshot> snapshotsOf(List<Slice> slices) {
    Map<Slice, Stages.Snapshot> snapshots = new HashMap<>();
    for (Slice slice : slices) {
      Stages overflow = slice.overflow();
      if (overflow != null) {
        snapshots.put(slice, overflow.snapshot());
      }
    }
    return snapshots;
  }

  boolean grown() {
    return !overflows.isEmpty();
  }

  long bytes() {
    long bytes = Long.BYTES;
    for (Slice slice : slices) {
      bytes += (grown() ? 2L : 1L) * Long.BYTES + slice.generation().shape().bytes();
    }
    for (Stages.Snapshot overflow : overflows.values()) {
      bytes += (long) overflow.shape().length * Long.BYTES + overflow.bytes();
    }
    return bytes;
  }

  void write(PayloadWriter payload) throws IOException {
    payload.putLong(slices.size());
    for (Slice slice : slices) {
      payload.putLong(slice.start());
    }
    for (Slice slice : slices) {
      slice.generation().write(payload);
      Stages.Snapshot overflow = overflows.get(slice);
      if (overflow != null) {
        long[] shape = overflow.shape();
        payload.putLong(shape.length / Shape.LENGTH);
        payload.putLongs(shape);
        overflow.write(payload);
      } else if (grown()) {
        payload.putLong(0);
      }
    }
  }

  static WindowRing read(Spec<?> spec, WindowPlan plan, boolean grown, Payload payload)
      throws IOException {
    int count = (int) Limits.checkRange("generations", payload.getLong(), 1, plan.slices() + 1);
    long[] starts = payload.getLongs(count);
    long step = plan.step();
    long newest = Limits.checkRange("slice start", starts[count - 1], -MOST_TICKS, MOST_TICKS);
    long earliest = newest - plan.slices() * step;
    Slice[] slices = new Slice[count];
    for (int i = 0; i < count; i++) {
      Limits.checkRange("slice offset", Math.floorMod(starts[i], step), 0, 0);
      earliest = Limits.checkRange("slice start", starts[i], earliest, newest) + step;
      slices[i] = new Slice(starts[i], BloomBits.read(plan.generation(), payload), null);
      long stages = grown ? Limits.checkRange("stages", payload.getLong(), 0, MOST_STAGES) : 0;
      if (stages > 0) {
        Growth growth = plan.overflow(spec.capacity(), spec.rate());
        long[] shapes = payload.getLongs(stages * Shape.LENGTH);
        slices[i] = slices[i].withOverflow(Stages.read(growth, shapes, payload));
      }
    }
    return new WindowRing(plan, slices);
  }
}
