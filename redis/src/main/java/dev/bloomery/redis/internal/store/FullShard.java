package dev.bloomery.redis.internal.store;

import dev.bloomery.redis.internal.layout.ShardHeader;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What a handle knows of a scalable filter's shard that has taken its quota. Such a shard never
 * changes again, so a small one is worth a local copy: that is fetched once the reads of single
 * cells have cost as much as it will.
 */
public final class FullShard {
  /** The shard's data, and its {@link ShardHeader#version} when that was read. */
  @SuppressWarnings("ArrayRecordComponent") // Copies are never compared.
  public record Copy(byte[] version, byte[] data) {}

  /** What reading it piecemeal has cost so far. */
  public final AtomicLong spentBytes = new AtomicLong();

  /** Whether the last header showed it full. */
  public volatile boolean known;

  public volatile @Nullable Copy copy;
}
