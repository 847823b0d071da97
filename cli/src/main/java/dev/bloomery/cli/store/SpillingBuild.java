package dev.bloomery.cli.store;

import dev.bloomery.Ability;
import dev.bloomery.Keys;
import dev.bloomery.StorableFilter;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.filters.FilterBuilder;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongFunction;

/** The build of a kind that can {@link Ability#SPILL}, in the temporary folder. */
public final class SpillingBuild implements Closeable {
  private final Keys<byte[]> keys;
  private final FilterBuilder<byte[]> builder;

  /** Starts with no keys. */
  public SpillingBuild(FilterVariant variant, Keys<byte[]> keys) {
    this.keys = keys;
    this.builder = Filters.builder(keys, variant, Path.of(System.getProperty("java.io.tmpdir")));
  }

  /** Takes a batch's keys. */
  public void add(Batch batch) throws IOException {
    try {
      builder.addEachHash(batch.hashes(keys), 0, batch.keys().size());
    } catch (IOException failure) {
      throw withWayOut(failure);
    }
  }

  /** Builds to the plan for the number of distinct keys. Save the result before closing this. */
  public StorableFilter finish(LongFunction<FilterPlan> planFor, List<String> exceptions)
      throws IOException {
    builder.metadata().addExceptions(exceptions);
    try {
      return builder.build(planFor.apply(Math.max(1, builder.countKeys())).rate());
    } catch (IOException failure) {
      throw withWayOut(failure);
    }
  }

  private static IOException withWayOut(IOException failure) {
    return new IOException(failure.getMessage() + "; set TMPDIR to another folder", failure);
  }

  @Override
  public void close() throws IOException {
    builder.close();
  }
}
