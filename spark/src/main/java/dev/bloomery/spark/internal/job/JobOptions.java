package dev.bloomery.spark.internal.job;

import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.spark.internal.build.BuildInput;
import dev.bloomery.spark.internal.keys.RowKeys;
import dev.bloomery.spark.internal.store.FilterFile;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.jspecify.annotations.Nullable;

/**
 * What a job was given.
 *
 * @param columns a frame of just the key's columns
 * @param keys those that the user asked for, if any
 */
public record JobOptions(
    Dataset<?> columns, @Nullable Keys<?> keys, Metadata metadata, Set<Allowance> allowed) {

  /** Returns the columns, matched to the keys of a new filter. */
  public RowKeys newKeys() {
    Keys<?> wanted = keys != null ? keys : RowKeys.naturalTo(columns.schema());
    return RowKeys.of(columns.schema(), wanted.id(), wanted.seed());
  }

  /**
   * Returns the columns, matched to a stored filter's keys. It refuses if others were asked for.
   */
  RowKeys keysOf(FilterFile stored) {
    if (keys != null && !keys.id().equals(stored.keysId())) {
      throw new IllegalArgumentException(
          "%s has %s keys, not %s".formatted(stored, stored.keysId(), keys.id()));
    } else if (keys != null && keys.seed() != 0 && keys.seed() != stored.seed()) {
      throw new IllegalArgumentException(stored + " has another seed than the keys given");
    }
    return RowKeys.of(columns.schema(), stored.keysId(), stored.seed());
  }

  BuildInput input(RowKeys matched) {
    return new BuildInput(columns, matched, allowed.contains(Allowance.INVALID_VALUES));
  }

  /** Returns some notes with the user's on top. */
  Metadata notesOver(Map<String, String> stored) {
    Metadata notes = Metadata.of(stored);
    metadata.asMap().forEach(notes::put);
    return notes;
  }
}
