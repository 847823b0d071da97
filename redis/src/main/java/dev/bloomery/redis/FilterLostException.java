package dev.bloomery.redis;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A part of a filter was evicted, expired, deleted or rolled back, so its answers could be false
 * negatives.
 */
public final class FilterLostException extends RedisFilterException {
  private static final long serialVersionUID = 1;

  /** The stage that has lost a shard, if that is what happened. */
  private final @Nullable Long stage;

  FilterLostException(String name, String reason) {
    this(name, reason, null);
  }

  private FilterLostException(String name, String reason, @Nullable Long stage) {
    super("filter lost: '" + name + "': " + reason);
    this.stage = stage;
  }

  boolean isOf(Stage lostStage) {
    return Objects.equals(stage, lostStage.id());
  }

  static FilterLostException ofOtherKeys(String name) {
    return new FilterLostException(
        name,
        "it was replaced by a filter of another kind, other keys or another seed; open it again");
  }

  static FilterLostException ofManifest(KeyNames names) {
    return new FilterLostException(names.filter(), lossOf(names.manifest()));
  }

  static FilterLostException ofShard(KeyNames names, Stage stage, String key) {
    return new FilterLostException(names.filter(), lossOf(key), stage.id());
  }

  private static String lossOf(String key) {
    return "the Redis key " + key + " was evicted, expired or deleted; build the filter again";
  }

  static FilterLostException ofRollback(String name) {
    return new FilterLostException(
        name,
        "Redis lost writes in a restart or a failover, so keys that were added may read as absent;"
            + " build the filter again, or accept the rollback");
  }
}
