package dev.bloomery.redis.internal.layout;

import java.time.Duration;

/**
 * Figures that are fixed for users, and that tests scale down.
 *
 * @param segmentLimit the most segments in a shard, even if more would fit
 * @param lease how long a silent host's rebuild is left alone
 * @param recheck how long a handle goes without reading the manifest
 */
public record Settings(int segmentLimit, Duration lease, Duration recheck) {
  public static final Settings DEFAULT =
      new Settings(Integer.MAX_VALUE, Duration.ofSeconds(30), Duration.ofMillis(500));
}
