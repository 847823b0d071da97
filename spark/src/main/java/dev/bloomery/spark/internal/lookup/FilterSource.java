package dev.bloomery.spark.internal.lookup;

import dev.bloomery.spark.internal.store.FilterSet;
import dev.bloomery.spark.internal.store.OpenFilters;
import dev.bloomery.spark.internal.store.OpenFilters.OpenFilter;
import java.io.IOException;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Which filters a lookup asks. A query keeps those that it was planned with. A stream is planned
 * once for all its micro-batches, so each executor looks again when a new one begins.
 */
public final class FilterSource implements Serializable {
  /** Each failure means that a writer committed while the filters were being opened. */
  private static final int ATTEMPTS = 5;

  private static final int BATCHES_KEPT = 16;

  /** What this process found, by the micro-batch and the names. */
  private static final Map<List<?>, FilterSet> FOUND = new LinkedHashMap<>();

  final FilterSet planned;
  private final boolean follows;
  private final String description;

  /** A query that is made within a micro-batch is no stream itself. */
  private final @Nullable MicroBatch plannedIn;

  private FilterSource(FilterSet planned, boolean follows, @Nullable MicroBatch plannedIn) {
    this.planned = planned;
    this.follows = follows;
    this.plannedIn = plannedIn;
    this.description = planned.describe();
  }

  static FilterSource fixed(FilterSet filters) {
    return new FilterSource(filters, false, null);
  }

  static FilterSource following(FilterSet filters, SparkSession session) {
    return new FilterSource(filters, true, MicroBatch.onDriver(session).orElse(null));
  }

  /** Opens the filters that are there now, if this task is a stream's. */
  Optional<List<OpenFilter>> openLatest() throws IOException {
    MicroBatch batch = MicroBatch.ofTask().orElse(null);
    if (!follows || batch == null || batch.equals(plannedIn)) {
      return Optional.empty();
    }
    for (int attempt = 1; ; attempt++) {
      try {
        return Optional.of(OpenFilters.get(find(batch, attempt > 1)));
      } catch (IOException failure) {
        if (attempt == ATTEMPTS) {
          throw failure;
        }
      }
    }
  }

  private FilterSet find(MicroBatch batch, boolean again) throws IOException {
    List<?> key = List.of(batch, planned.names());
    FilterSet found;
    synchronized (FOUND) {
      found = FOUND.get(key);
      if (found == null || again) {
        found = FilterSet.find(planned.names(), planned.storage());
        FOUND.put(key, found);
      }
      if (FOUND.size() > BATCHES_KEPT) {
        FOUND.remove(FOUND.keySet().iterator().next());
      }
    }
    if (!found.first().keysId().equals(planned.first().keysId())) {
      throw new IllegalStateException(
          "%s now has %s keys, not %s; start the stream again"
              .formatted(found, found.first().keysId(), planned.first().keysId()));
    }
    return found;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FilterSource source
        && follows == source.follows
        && planned.names().equals(source.planned.names())
        && planned.files().equals(source.planned.files());
  }

  @Override
  public int hashCode() {
    return planned.files().hashCode();
  }

  @Override
  public String toString() {
    return description;
  }
}
