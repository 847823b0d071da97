package dev.bloomery.redis.internal.store;

import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.KeyNames;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Dispatcher;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Notices that Redis lost writes, from what one handle has seen of one generation.
 *
 * <p>Every change raises a count in its shard's header, so a count that is lower than one seen
 * before means that Redis lost writes. With a single count, a host that never saw the lost writes
 * could raise it past them before anyone looked; so a shard has several, and each handle raises its
 * own. Whoever notices sets a flag in every shard, where all hosts see it with their next reply.
 */
public final class RollbackDetector {
  private static final AtomicInteger NEXT_WRITER = new AtomicInteger((int) Bytes.randomId());

  public final KeyNames names;

  /** Which of a shard's counts this handle raises. */
  public final int writer = Math.floorMod(NEXT_WRITER.getAndIncrement(), ShardHeader.WRITERS);

  /** How many of the coming adds should not read first, because other writers get in between. */
  public final AtomicInteger addsWithoutReading = new AtomicInteger();

  private final Map<Long, AtomicReferenceArray<Shard>> shardsByStage = new ConcurrentHashMap<>(2);
  private final AtomicInteger noticed = new AtomicInteger();
  private final AtomicInteger claimed = new AtomicInteger();
  private final AtomicInteger published = new AtomicInteger();
  private final AtomicBoolean warned = new AtomicBoolean();

  public RollbackDetector(KeyNames names) {
    this.names = names;
  }

  public Shards shards(Dispatcher dispatcher, Stage stage) {
    return new Shards(
        dispatcher,
        this,
        stage,
        shardsByStage.computeIfAbsent(
            stage.id(), id -> new AtomicReferenceArray<>(stage.shards())));
  }

  /** Forgets the stages that a generation no longer has. */
  void retain(Generation generation) {
    shardsByStage.keySet().retainAll(generation.stages().stream().map(Stage::id).toList());
  }

  void noticeRollback() {
    noticed.incrementAndGet();
  }

  /** Returns how many rollbacks this handle has noticed. */
  public int noticed() {
    return noticed.get();
  }

  /** Returns how many of those the shards' flags tell of, or the user has accepted. */
  public int published() {
    return published.get();
  }

  boolean hasUnpublished() {
    return published.get() != noticed.get();
  }

  void setPublished(int rollbacks) {
    published.accumulateAndGet(rollbacks, Math::max);
  }

  /** Returns true to one caller after each rollback that is noticed. */
  public boolean claimPublication() {
    int rollbacks = noticed.get();
    return claimed.get() != rollbacks && claimed.getAndSet(rollbacks) != rollbacks;
  }

  public void warnOnce() {
    if (!warned.get() && !warned.getAndSet(true)) {
      System.getLogger("dev.bloomery.redis.RedisFilters")
          .log(
              Level.WARNING,
              "Redis lost writes to the filter ''{0}'' in a restart or a failover, so keys that were"
                  + " added may read as absent; build it again",
              names.filter());
    }
  }
}
