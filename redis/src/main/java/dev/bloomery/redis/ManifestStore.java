package dev.bloomery.redis;

import dev.bloomery.redis.Transport.Read;
import dev.bloomery.redis.Transport.Run;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The key that holds a filter's manifest, and a second with a copy. The copy tells a filter whose
 * manifest was evicted from one that never was, and names the shards that it left behind.
 */
record ManifestStore(Transport transport, KeyNames names) {
  private static final byte[] WHATEVER_IT_HOLDS = Bytes.text("*");

  @Nullable Manifest read() {
    return read(names.manifest());
  }

  /** Like {@link #read()}, but fetches only a few bytes if nothing has changed. */
  @Nullable Manifest reread(Manifest known) {
    return Arrays.equals(transport.send(stampOf(names.manifest())), known.stamp()) ? known : read();
  }

  /** Reads the copy, so that a server that evicts idle keys does not take it for one. */
  void touchCopy() {
    transport.send(List.of(stampOf(names.manifestCopy())));
  }

  /** Returns the last known state of a filter whose manifest is lost, if it is. */
  @Nullable Manifest remains() {
    Manifest copy = read(names.manifestCopy());
    // The copy is written after the manifest and deleted before it, hence this order.
    return copy != null && read() == null ? copy : null;
  }

  void deleteCopy() {
    transport.send(Run.of(Script.DELETE, names.manifestCopy()));
  }

  /** Replaces the manifest, unless another host changed it first. Null stands for none. */
  boolean swap(@Nullable Manifest expected, @Nullable Manifest wanted) {
    boolean swapped =
        store(names.manifest(), expected == null ? Bytes.NONE : expected.stamp(), wanted);
    if (swapped && wanted != null && wanted.current() != null) {
      store(names.manifestCopy(), WHATEVER_IT_HOLDS, wanted);
    }
    return swapped;
  }

  private boolean store(String key, byte[] expected, @Nullable Manifest manifest) {
    byte[] value = manifest == null ? Bytes.NONE : manifest.encode();
    byte[] deadline = Bytes.decimal(manifest == null ? Manifest.NEVER : manifest.deadline());
    return transport.send(Run.of(Script.STORE, key, expected, value, deadline)).length > 0;
  }

  private @Nullable Manifest read(String key) {
    byte[] bytes = transport.send(Read.all(key));
    return bytes.length == 0 ? null : Manifest.decode(key, bytes);
  }

  private static Read stampOf(String key) {
    return Read.of(Bytes.text(key), 0, Manifest.STAMP_BYTES);
  }
}
