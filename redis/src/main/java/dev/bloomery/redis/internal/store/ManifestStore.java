package dev.bloomery.redis.internal.store;

import dev.bloomery.redis.internal.layout.KeyNames;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.internal.wire.Request.Read;
import dev.bloomery.redis.internal.wire.Request.Run;
import dev.bloomery.redis.internal.wire.Script;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The key that holds a filter's manifest, and a second with a copy. The copy tells a filter whose
 * manifest was evicted from one that never was, and names the shards that it left behind.
 */
public record ManifestStore(Dispatcher dispatcher, KeyNames names) {
  private static final byte[] WHATEVER_IT_HOLDS = Bytes.text("*");

  public Step<Optional<Manifest>> read() {
    return read(names.manifest());
  }

  /**
   * Like {@link #read()}, but fetches only a few bytes if nothing has changed.
   *
   * @param extraReads other reads that share its first round trip
   */
  Step<Optional<Manifest>> reread(Manifest known, List<Read> extraReads) {
    Read stamp = stampOf(names.manifest());
    List<Read> reads = new ArrayList<>(extraReads);
    reads.add(stamp);
    return dispatcher
        .send(reads)
        .map(sent -> Arrays.equals(stamp.reply(), known.stamp()))
        .then(same -> same ? Step.of(Optional.of(known)) : read());
  }

  /**
   * Returns a read of the copy, so that a server that evicts idle keys does not take it for one.
   */
  Read touchCopy() {
    return stampOf(names.manifestCopy());
  }

  /** Returns the last known state of a filter whose manifest is lost, if it is. */
  Step<Optional<Manifest>> remains() {
    // The copy is written after the manifest and deleted before it, hence this order.
    Step<Optional<Manifest>> copy = read(names.manifestCopy());
    return copy.then(
        it -> it.isEmpty() ? Step.of(it) : read().map(own -> it.filter(x -> own.isEmpty())));
  }

  Step<Nothing> deleteCopy() {
    return dispatcher.send(List.of(Run.of(Script.DELETE, names.manifestCopy())));
  }

  /** Replaces the manifest, unless another host changed it first. Null stands for none. */
  public Step<Boolean> swap(@Nullable Manifest expected, @Nullable Manifest wanted) {
    return swap(expected, wanted, false);
  }

  /**
   * Like {@link #swap}, for a change that an add depends on and so waits for replicas as it does.
   */
  public Step<Boolean> swapForAdd(Manifest expected, Manifest wanted) {
    return swap(expected, wanted, true);
  }

  private Step<Boolean> swap(
      @Nullable Manifest expected, @Nullable Manifest wanted, boolean needsReplicas) {
    Run run = store(names.manifest(), expected == null ? Bytes.NONE : expected.stamp(), wanted);
    run.needsReplicas = needsReplicas;
    Step<Boolean> swapped = dispatcher.send(run).map(reply -> reply.length > 0);
    if (wanted == null || wanted.current() == null) {
      return swapped;
    }
    Run copy = store(names.manifestCopy(), WHATEVER_IT_HOLDS, wanted);
    return swapped.then(won -> won ? dispatcher.send(copy).map(stored -> true) : Step.of(false));
  }

  private static Run store(String key, byte[] expected, @Nullable Manifest manifest) {
    byte[] value = manifest == null ? Bytes.NONE : manifest.encode();
    byte[] deadline = Bytes.decimal(manifest == null ? Manifest.NEVER : manifest.deadline());
    return Run.of(Script.STORE, key, expected, value, deadline);
  }

  private Step<Optional<Manifest>> read(String key) {
    Step<byte[]> value = dispatcher.send(Read.all(key));
    return value.map(
        it -> it.length == 0 ? Optional.empty() : Optional.of(Manifest.decode(key, it)));
  }

  private static Read stampOf(String key) {
    return Read.of(Bytes.text(key), 0, Manifest.STAMP_BYTES);
  }
}
