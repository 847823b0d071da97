package dev.bloomery.redis.internal.store;

import dev.bloomery.redis.FilterLostException;
import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.KeyNames;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.layout.Settings;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.wire.Failures;
import dev.bloomery.redis.internal.wire.Options;
import dev.bloomery.redis.internal.wire.Request.Read;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a handle's cached manifest up to date, and holds its {@link RollbackDetector}s.
 *
 * <p>It trusts the manifest that it last read, and the shards say when not to: they are marked
 * before their generation can retire, and deleted afterwards. The manifest is also read twice a
 * second, to notice its loss, and with it some headers, to notice a rollback in shards that calls
 * do not touch.
 */
public final class ManifestTracker {
  /** Keeps each check small. The shards of a stage that has more take turns. */
  private static final int HEADERS_PER_RECHECK = 32;

  /** What trackers with different options share. */
  private static final class Memory {
    final Map<Long, RollbackDetector> detectors = new ConcurrentHashMap<>(2);
    final AtomicInteger rechecks = new AtomicInteger();
    volatile Manifest known;
    volatile long checkedAt = System.nanoTime();
    volatile long tidiedAt;

    Memory(Manifest known, Settings settings) {
      this.known = known;
      this.tidiedAt = checkedAt - settings.recheck().toNanos();
    }
  }

  public final Lifecycle lifecycle;
  private final Memory memory;
  private final boolean followsRecreation;

  /**
   * Starts from a manifest that was just read.
   *
   * @param followsRecreation whether a new filter of the same name may stand in for a lost one
   */
  public ManifestTracker(Lifecycle lifecycle, Manifest manifest, boolean followsRecreation) {
    this(lifecycle, new Memory(manifest, lifecycle.settings()), followsRecreation);
  }

  private ManifestTracker(Lifecycle lifecycle, Memory memory, boolean followsRecreation) {
    this.lifecycle = lifecycle;
    this.memory = memory;
    this.followsRecreation = followsRecreation;
  }

  /** Returns a tracker that shares all that this one knows and learns. */
  public ManifestTracker with(Options options) {
    return new ManifestTracker(lifecycle.with(options), memory, followsRecreation);
  }

  /** Returns the manifest as it was last read. */
  public Manifest known() {
    return memory.known;
  }

  public RollbackDetector detector(Generation generation) {
    return memory.detectors.computeIfAbsent(
        generation.id(), id -> new RollbackDetector(lifecycle.names()));
  }

  public Shards shards(Generation generation, Stage stage) {
    return detector(generation).shards(lifecycle.dispatcher(), stage);
  }

  /** Reads the manifest, which has a current generation of this filter and its keys. */
  public Step<Manifest> refresh() {
    return refresh(List.of());
  }

  private Step<Manifest> refresh(List<Read> extraReads) {
    Manifest before = memory.known;
    return lifecycle
        .store()
        .reread(before, extraReads)
        .map(found -> checkUsable(found.orElse(null), before))
        .then(manifest -> manifest.isSameAs(before) ? Step.of(manifest) : learn(manifest, before));
  }

  private Manifest checkUsable(@Nullable Manifest manifest, Manifest before) {
    KeyNames names = lifecycle.names();
    if (manifest == null || manifest.current() == null) {
      throw names.manifestLost();
    }
    if (manifest.identity() != before.identity() && !followsRecreation) {
      throw new FilterLostException(
          names.filter(), "it was evicted, expired or deleted, and then made anew; open it again");
    }
    if (!manifest.live().servesLike(before.live())) {
      throw Failures.ofOtherKeys(names.filter());
    }
    return manifest;
  }

  private Step<Manifest> learn(Manifest manifest, Manifest before) {
    Generation current = manifest.live();
    memory.detectors.keySet().retainAll(manifest.inUse().stream().map(Generation::id).toList());
    detector(current).retain(current);
    if (!manifest.isBehind(before)) {
      memory.known = manifest;
      return Step.of(manifest);
    }
    detector(current).noticeRollback();
    memory.known = manifest;
    return overtake(manifest, before.revision()).map(done -> manifest);
  }

  /**
   * Flags a rollback, and then has the revision catch up, lest a host that wakes after the next
   * rebuild take that for a rollback too.
   */
  private Step<Nothing> overtake(Manifest manifest, int lostRevision) {
    RollbackDetector detector = detector(manifest.live());
    Manifest ahead = manifest.overtaking(Math.max(lostRevision, manifest.revision()));
    return publish(manifest.live())
        .andThen(
            () ->
                detector.hasUnpublished()
                    ? Step.of(false)
                    : lifecycle.store().swap(manifest, ahead))
        .ignoringValue()
        .recover(RedisFilterException.class, refused -> Step.done());
  }

  /** Takes in what another process saw, so that the next look at each shard is held against it. */
  public Step<Nothing> recall(Checkpoint checkpoint) {
    return refresh().then(manifest -> recall(checkpoint, manifest));
  }

  private Step<Nothing> recall(Checkpoint checkpoint, Manifest manifest) {
    Generation generation = manifest.live();
    for (Stage stage : generation.ready()) {
      Shards shards = shards(generation, stage);
      checkpoint.shards().stream()
          .filter(counts -> counts.stage() == stage.id())
          .forEach(counts -> shards.get(counts.shard()).recall(counts.byWriter()));
    }
    if (!checkpoint.isAheadOf(manifest)) {
      return Step.done();
    }
    detector(generation).noticeRollback();
    return overtake(manifest, checkpoint.revision());
  }

  /** Returns the manifest as it was within the last half second. */
  public Step<Manifest> recent() {
    long now = System.nanoTime();
    if (now - memory.checkedAt < lifecycle.settings().recheck().toNanos()) {
      return Step.of(memory.known);
    }
    Generation generation = memory.known.live();
    List<Read> extraReads = new ArrayList<>(List.of(lifecycle.store().touchCopy()));
    List<Runnable> checks = new ArrayList<>();
    for (Shard shard : nextToRecheck(generation)) {
      Shard.Look look = shard.look();
      Read header = shard.readHeader();
      extraReads.add(header);
      checks.add(
          () -> {
            // A lost shard fails only the calls that touch it.
            if (ShardHeader.isOf(shard.stage, header.reply())) {
              look.at(header);
            }
          });
    }
    return refresh(extraReads)
        .then(
            manifest -> {
              checks.forEach(Runnable::run);
              memory.checkedAt = now;
              return publish(manifest.live()).map(published -> manifest);
            });
  }

  private List<Shard> nextToRecheck(Generation generation) {
    long turn = Integer.toUnsignedLong(memory.rechecks.getAndIncrement());
    List<Shard> due = new ArrayList<>();
    for (Stage stage : generation.ready()) {
      Shards shards = shards(generation, stage);
      for (int i = 0; i < Math.min(HEADERS_PER_RECHECK, stage.shards()); i++) {
        due.add(shards.get((int) ((turn * HEADERS_PER_RECHECK + i) % stage.shards())));
      }
    }
    return due;
  }

  /** Tells all hosts of a rollback that only this one knows of, if it has the right to write. */
  public Step<Nothing> publish(Generation generation) {
    RollbackDetector detector = detector(generation);
    if (!detector.hasUnpublished()) {
      return Step.done();
    }
    detector.warnOnce();
    return flag(generation, true)
        // Flagging raises a count. Seeing that lets this handle notice if the flags are lost too.
        .andThen(() -> remainingHeaders(generation).ignoringValue())
        .recover(RedisFilterException.class, triedAgainAtTheNextRecheck -> Step.done());
  }

  /** Reads every header, and returns whether this host or any other knows of a rollback. */
  public Step<Boolean> isRolledBack() {
    return refresh().then(manifest -> isRolledBack(manifest.live()));
  }

  private Step<Boolean> isRolledBack(Generation generation) {
    RollbackDetector detector = detector(generation);
    int published = detector.published();
    return remainingHeaders(generation)
        .map(headers -> headers.stream().anyMatch(ShardHeader::isFlagged))
        .then(
            flagged -> publish(generation).map(done -> flagged || detector.noticed() != published));
  }

  private Step<List<ShardHeader>> remainingHeaders(Generation generation) {
    List<ShardHeader> all = new ArrayList<>();
    return Step.each(
            generation.ready(),
            stage -> shards(generation, stage).remainingHeaders().accept(all::addAll))
        .map(done -> all);
  }

  public Step<Nothing> acceptRollback() {
    // Looking first uses up what this handle remembers, which would only raise the flags again.
    return isRolledBack().andThen(() -> flag(memory.known.live(), false));
  }

  /** Sets or clears every shard's flag, which deals with the rollbacks noticed so far. */
  private Step<Nothing> flag(Generation generation, boolean rolledBack) {
    RollbackDetector detector = detector(generation);
    int noticed = detector.noticed();
    return lifecycle
        .eachStage(generation, shards -> shards.flag(rolledBack))
        .andRun(() -> detector.setPublished(noticed));
  }

  /** Fails with a loss, unless the generation that lost a part has merely retired. */
  public Step<Manifest> failUnlessRetired(Generation generation, FilterLostException lost) {
    return refresh().then(now -> now.hasCurrent(generation) ? Step.fail(lost) : Step.of(now));
  }

  /** Only adders clean up after dead hosts, so that lookups need no right to write. */
  public Step<Nothing> tidyIfDue(Manifest manifest) {
    if (manifest.next() == null && manifest.retired().isEmpty()) {
      return Step.done();
    }
    long now = System.nanoTime();
    if (now - memory.tidiedAt < lifecycle.settings().recheck().toNanos()) {
      return Step.done();
    }
    memory.tidiedAt = now;
    return lifecycle.tidy().ignoringValue();
  }

  /** A blocking reading that cannot start over. */
  public interface Reading<X extends Exception> {
    void run() throws X;
  }

  /** Runs a reading of one generation, and fails if that has retired, or does so under it. */
  public <X extends Exception> void readOnce(Generation generation, Reading<X> reading) throws X {
    checkCurrent(generation);
    try {
      reading.run();
    } catch (FilterLostException lost) {
      lifecycle.run(failUnlessRetired(generation, lost));
      throw retiredUnderReading();
    }
  }

  /** Fails a reading whose generation has retired, blocking. */
  public void checkCurrent(Generation generation) {
    if (!lifecycle.run(refresh()).hasCurrent(generation)) {
      throw retiredUnderReading();
    }
  }

  private RedisFilterException retiredUnderReading() {
    String name = lifecycle.names().filter();
    return new RedisFilterException(
        "'" + name + "' got new contents while it was being read; read it again");
  }

  /** Applies a blocking reading to the current generation, and again if that retires under it. */
  public <T> T read(Function<Generation, T> reading) {
    while (true) {
      Generation generation = lifecycle.run(refresh()).live();
      try {
        return reading.apply(generation);
      } catch (FilterLostException lost) {
        lifecycle.run(failUnlessRetired(generation, lost));
      }
    }
  }
}
