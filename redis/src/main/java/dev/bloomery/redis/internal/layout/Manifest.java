package dev.bloomery.redis.internal.layout;

import dev.bloomery.Metadata;
import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Failures;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The record that lists a filter's generations. It changes by compare-and-set, so swaps are atomic.
 *
 * @param version the stored layout, which stays as it was read until a new generation is listed
 * @param nonce drawn anew at each change
 * @param identity tells a filter from an earlier one of its name that was lost or deleted
 * @param revision counts the changes of its generations, up to {@link #LAST_REVISION}
 * @param deadline when every key expires, in milliseconds since 1970, or {@link #NEVER}
 * @param current the generation that answers; null while the filter is created or deleted
 * @param next the generation that is being filled
 * @param retired generations whose keys are still to be deleted
 */
public record Manifest(
    int version,
    long nonce,
    long identity,
    int revision,
    long deadline,
    @Nullable Generation current,
    @Nullable Generation next,
    List<Generation> retired) {

  public static final long NEVER = 0;

  /** The length of the start that differs between any two manifests. */
  public static final int STAMP_BYTES = 16;

  /**
   * The highest revision whose mark fits a shard's header. The count stays there, which at worst
   * leaves shards marked, until a new generation brings shards without marks and starts it again.
   */
  static final int LAST_REVISION = Integer.MAX_VALUE;

  private static final int MAGIC = Bytes.view(Bytes.text("BLMR")).getInt();

  /** Layout 3 has the bytes of layout 2, which was not used for a Bloom filter that fitted 1. */
  private static final int VERSION = 3;

  private static final int FIXED_BYTES = 36;
  private static final int CURRENT = 0;
  private static final int NEXT = 1;
  private static final int RETIRED = 2;

  /** Returns the manifest of a filter that is about to be created. */
  public static Manifest creating(Generation first) {
    return new Manifest(VERSION, Bytes.randomId(), first.id(), 0, NEVER, null, first, List.of());
  }

  public Manifest filling(Generation generation) {
    return new Manifest(
        VERSION,
        Bytes.randomId(),
        identity,
        following(revision),
        deadline,
        current,
        generation,
        retired);
  }

  public Manifest abandoningNext() {
    return changed(following(revision), deadline, current, null, next);
  }

  /** Makes the next generation, in the state in which its filler left it, the current one. */
  public Manifest promoting(Generation filled, long newDeadline) {
    int newRevision = revision == LAST_REVISION ? 0 : revision + 1;
    Metadata listed = Objects.requireNonNull(next).spec().metadata();
    return changed(newRevision, newDeadline, filled.withMetadata(listed), null, current);
  }

  /** Records a change to the current generation's stages. */
  public Manifest amending(Generation changed) {
    return changed(
        following(revision), deadline, changed.withMetadata(live().spec().metadata()), next);
  }

  /** Gives more of a blocklist's exceptions to those generations in use that are chosen. */
  public Manifest addingExceptions(Collection<String> lines, Predicate<Generation> chosen) {
    return changed(
        following(revision), deadline, adding(lines, current, chosen), adding(lines, next, chosen));
  }

  private static @Nullable Generation adding(
      Collection<String> lines, @Nullable Generation to, Predicate<Generation> chosen) {
    return to == null || !chosen.test(to)
        ? to
        : to.withMetadata(Metadata.of(to.spec().metadata().asMap()).addExceptions(lines));
  }

  public Manifest retiringAll() {
    return changed(following(revision), deadline, null, null, current, next);
  }

  /** Keeps the revision, which a deadline that moves at every request would soon use up. */
  public Manifest expiringAt(long newDeadline) {
    return changed(revision, newDeadline, current, next);
  }

  /** Catches up with a revision that was rolled back. */
  public Manifest overtaking(int lostRevision) {
    return changed(following(lostRevision), deadline, current, next);
  }

  public Manifest withoutRetired() {
    // Release 1.1.0 would call these damaged in layout 2, and advise deleting the filter.
    int kept =
        version == 2 && inUse().stream().allMatch(Generation::fitsLayoutOne) ? VERSION : version;
    return new Manifest(
        kept, Bytes.randomId(), identity, following(revision), deadline, current, next, List.of());
  }

  private static int following(int revision) {
    return revision == LAST_REVISION ? revision : revision + 1;
  }

  private Manifest changed(
      int newRevision,
      long newDeadline,
      @Nullable Generation newCurrent,
      @Nullable Generation newNext,
      @Nullable Generation... retiring) {
    List<Generation> all = new ArrayList<>(retired);
    Stream.of(retiring).filter(Objects::nonNull).forEach(all::add);
    return new Manifest(
        version, Bytes.randomId(), identity, newRevision, newDeadline, newCurrent, newNext, all);
  }

  /** Returns the current generation of a manifest that is known to have one. */
  public Generation live() {
    return Objects.requireNonNull(current);
  }

  /** Returns the current generation and the next, as far as there are any. */
  public List<Generation> inUse() {
    return Stream.of(current, next).filter(Objects::nonNull).toList();
  }

  public Stream<Generation> all() {
    return Stream.concat(inUse().stream(), retired.stream());
  }

  public boolean isSameAs(Manifest other) {
    return other.nonce == nonce;
  }

  /** Returns whether this was read after another, and yet comes before it. */
  public boolean isBehind(Manifest earlier) {
    return identity == earlier.identity && isBehind(earlier.revision);
  }

  public boolean isBehind(int earlierRevision) {
    return revision < earlierRevision && earlierRevision < LAST_REVISION - 1;
  }

  public boolean hasCurrent(Generation generation) {
    return current != null && current.id() == generation.id();
  }

  public boolean hasNext(Generation generation) {
    return next != null && next.id() == generation.id();
  }

  public byte[] stamp() {
    return Bytes.of(STAMP_BYTES, out -> out.putInt(MAGIC).putInt(version).putLong(nonce));
  }

  public byte[] encode() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteBuffer fixed = Bytes.view(new byte[FIXED_BYTES]).put(stamp());
    out.writeBytes(Bytes.written(fixed.putLong(identity).putInt(revision).putLong(deadline)));
    write(out, CURRENT, current);
    write(out, NEXT, next);
    retired.forEach(generation -> write(out, RETIRED, generation));
    return out.toByteArray();
  }

  private void write(ByteArrayOutputStream out, int role, @Nullable Generation generation) {
    if (generation != null) {
      out.write(role);
      out.writeBytes(generation.encode(version));
    }
  }

  /** Reads the value of a Redis key, which is named in any complaint. */
  public static Manifest decode(String key, byte[] bytes) {
    ByteBuffer fixed = Bytes.view(bytes);
    String subject = "the Redis key " + key;
    if (bytes.length <= FIXED_BYTES || fixed.getInt() != MAGIC) {
      throw new RedisFilterException(subject + " holds something other than a filter");
    }
    int version = fixed.getInt();
    if (version < 1 || version > VERSION) {
      throw new RedisFilterException(
          "%s has layout version %s, and this release reads 1 to %s; use a newer release"
              .formatted(subject, version, VERSION));
    }
    try {
      return decode(fixed, new ByteArrayInputStream(bytes, FIXED_BYTES, bytes.length), version);
    } catch (IOException
        | BufferUnderflowException
        | IllegalArgumentException
        | ArithmeticException fault) {
      throw Failures.of(subject + " is damaged; delete it and build again", fault);
    }
  }

  private static Manifest decode(ByteBuffer fixed, ByteArrayInputStream in, int version)
      throws IOException {
    Generation current = null;
    Generation next = null;
    List<Generation> retired = new ArrayList<>();
    for (int role = in.read(); role >= 0; role = in.read()) {
      switch (role) {
        case CURRENT -> current = Generation.read(in, version);
        case NEXT -> next = Generation.read(in, version);
        case RETIRED -> retired.add(Generation.read(in, version));
        default -> throw new IllegalArgumentException("no generation has role " + role);
      }
    }
    long nonce = fixed.getLong();
    long identity = fixed.getLong();
    // Release 1.0.0 lets the revision overflow.
    int revision = (int) Math.min(Integer.toUnsignedLong(fixed.getInt()), LAST_REVISION);
    return new Manifest(
        version, nonce, identity, revision, fixed.getLong(), current, next, retired);
  }
}
