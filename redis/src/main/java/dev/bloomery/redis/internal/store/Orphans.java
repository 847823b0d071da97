package dev.bloomery.redis.internal.store;

import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.internal.layout.KeyNames;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.internal.wire.Request;
import dev.bloomery.redis.internal.wire.Script;
import dev.bloomery.redis.internal.wire.Transport.Scanner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds shards that no manifest lists, as a filter leaves behind when its manifest and the copy are
 * both lost. Only a scan of all keys can. A stage is listed before its first shard is made, so a
 * shard that is seen first and found unlisted afterwards belongs to no one.
 */
public record Orphans(Dispatcher dispatcher) {
  /** Deletes the orphans among the keys that match a pattern, and returns how many there were. */
  public long delete(String pattern, long mostPagesPerNode) {
    long deleted = 0;
    for (Scanner node : dispatcher.transport().scanners()) {
      String cursor = Scanner.START;
      long pages = 0;
      do {
        List<String> keys = new ArrayList<>();
        cursor = node.scan(cursor, pattern, keys::add);
        deleted += deleteUnlisted(keys);
      } while (!cursor.equals(Scanner.START) && ++pages < mostPagesPerNode);
    }
    return deleted;
  }

  private long deleteUnlisted(List<String> keys) {
    Map<KeyNames, Predicate<Long>> listings = new HashMap<>();
    List<Request> deletions = new ArrayList<>();
    for (String key : keys) {
      KeyNames.parseShard(key)
          .filter(
              shard -> !listings.computeIfAbsent(shard.names(), this::listing).test(shard.stage()))
          .ifPresent(orphan -> deletions.add(Request.Run.of(Script.DELETE, key)));
    }
    dispatcher.run(dispatcher.send(deletions));
    return deletions.size();
  }

  private Predicate<Long> listing(KeyNames names) {
    Set<Long> listed = new HashSet<>();
    for (String key : List.of(names.manifest(), names.manifestCopy())) {
      byte[] bytes = dispatcher.call(Request.Read.all(key));
      try {
        if (bytes.length > 0) {
          Manifest.decode(key, bytes)
              .all()
              .forEach(generation -> generation.stages().forEach(stage -> listed.add(stage.id())));
        }
      } catch (RedisFilterException unreadable) {
        // It may be a newer release's, and list anything.
        return stage -> true;
      }
    }
    return listed::contains;
  }
}
