package dev.bloomery.redis;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a filter's name stands for. Changing it, by compare-and-set, is how a swap is atomic.
 *
 * @param nonce drawn anew at each change
 * @param identity tells a filter from an earlier one of its name that was lost or deleted
 * @param revision counts the changes
 * @param deadline when every key expires, in milliseconds since 1970, or {@link #NEVER}
 * @param current the generation that answers; null while the filter is created or deleted
 * @param next the generation that is being filled
 * @param retired generations whose keys are still to be deleted
 */
record Manifest(
    long nonce,
    long identity,
    int revision,
    long deadline,
    @Nullable Generation current,
    @Nullable Generation next,
    List<Generation> retired) {

  static final long NEVER = 0;

  /** The length of the start that differs between any two manifests. */
  static final int STAMP_BYTES = 16;

  private static final int MAGIC = Bytes.view(Bytes.text("BLMR")).getInt();
  private static final int VERSION = 1;
  private static final int FIXED_BYTES = 36;
  private static final int CURRENT = 0;
  private static final int NEXT = 1;
  private static final int RETIRED = 2;

  /** Returns the manifest of a filter that is about to be created. */
  static Manifest creating(Generation first) {
    return new Manifest(Bytes.randomId(), first.id(), 0, NEVER, null, first, List.of());
  }

  Manifest filling(Generation generation) {
    return changed(deadline, current, generation);
  }

  Manifest abandoningNext() {
    return changed(deadline, current, null, next);
  }

  Manifest promotingNext(long newDeadline) {
    return changed(newDeadline, next, null, current);
  }

  Manifest retiringAll() {
    return changed(deadline, null, null, current, next);
  }

  Manifest expiringAt(long newDeadline) {
    return changed(newDeadline, current, next);
  }

  Manifest withoutRetired() {
    return new Manifest(
        Bytes.randomId(), identity, revision + 1, deadline, current, next, List.of());
  }

  private Manifest changed(
      long newDeadline,
      @Nullable Generation newCurrent,
      @Nullable Generation newNext,
      @Nullable Generation... retiring) {
    List<Generation> all = new ArrayList<>(retired);
    Stream.of(retiring).filter(Objects::nonNull).forEach(all::add);
    return new Manifest(
        Bytes.randomId(), identity, revision + 1, newDeadline, newCurrent, newNext, all);
  }

  /** Returns the current generation and the next, as far as there are any. */
  List<Generation> inUse() {
    return Stream.of(current, next).filter(Objects::nonNull).toList();
  }

  boolean isSameAs(@Nullable Manifest other) {
    return other != null && other.nonce == nonce;
  }

  boolean hasCurrent(Generation generation) {
    return current != null && current.id() == generation.id();
  }

  boolean hasNext(Generation generation) {
    return next != null && next.id() == generation.id();
  }

  byte[] stamp() {
    return Bytes.of(STAMP_BYTES, out -> out.putInt(MAGIC).putInt(VERSION).putLong(nonce));
  }

  byte[] encode() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(
        Bytes.of(
            FIXED_BYTES,
            fixed -> fixed.put(stamp()).putLong(identity).putInt(revision).putLong(deadline)));
    write(out, CURRENT, current);
    write(out, NEXT, next);
    retired.forEach(generation -> write(out, RETIRED, generation));
    return out.toByteArray();
  }

  private static void write(ByteArrayOutputStream out, int role, @Nullable Generation generation) {
    if (generation != null) {
      out.write(role);
      generation.write(out);
    }
  }

  /** Reads the value of a Redis key, which is named in any complaint. */
  static Manifest decode(String key, byte[] bytes) {
    ByteBuffer fixed = Bytes.view(bytes);
    String subject = "the Redis key " + key;
    if (bytes.length <= FIXED_BYTES || fixed.getInt() != MAGIC) {
      throw new RedisFilterException(subject + " holds something other than a filter");
    }
    int version = fixed.getInt();
    if (version != VERSION) {
      throw new RedisFilterException(
          subject + " has layout version " + version + ", and this release reads " + VERSION);
    }
    try {
      return decode(fixed, new ByteArrayInputStream(bytes, FIXED_BYTES, bytes.length));
    } catch (IOException
        | BufferUnderflowException
        | IllegalArgumentException
        | ArithmeticException fault) {
      throw new RedisFilterException(subject + " is damaged; delete it and build again", fault);
    }
  }

  private static Manifest decode(ByteBuffer fixed, ByteArrayInputStream in) throws IOException {
    Generation current = null;
    Generation next = null;
    List<Generation> retired = new ArrayList<>();
    for (int role = in.read(); role >= 0; role = in.read()) {
      switch (role) {
        case CURRENT -> current = Generation.read(in);
        case NEXT -> next = Generation.read(in);
        case RETIRED -> retired.add(Generation.read(in));
        default -> throw new IllegalArgumentException("no generation has role " + role);
      }
    }
    return new Manifest(
        fixed.getLong(), fixed.getLong(), fixed.getInt(), fixed.getLong(), current, next, retired);
  }
}
