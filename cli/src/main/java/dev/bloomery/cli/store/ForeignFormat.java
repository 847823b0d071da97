package dev.bloomery.cli.store;

import dev.bloomery.Ability;
import dev.bloomery.Filter;
import dev.bloomery.Keys;
import dev.bloomery.StorableFilter;
import dev.bloomery.cli.output.Console;
import dev.bloomery.compat.Bip158Filter;
import dev.bloomery.compat.Bip37Filter;
import dev.bloomery.compat.GoFilter;
import dev.bloomery.compat.GuavaFilter;
import dev.bloomery.compat.ParquetFilter;
import dev.bloomery.compat.SparkFilter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The values of {@code --format}: other systems' filter files. */
public enum ForeignFormat implements FilterType {
  GO,
  GO_JSON,
  GUAVA,
  SPARK,
  /** Writes what Spark reads before version 4.1. */
  SPARK_V1,
  PARQUET,
  BIP37,
  BIP158;

  @Override
  public boolean can(Ability ability) {
    return this != BIP158 && (ability == Ability.ADD || ability == Ability.MERGE);
  }

  /**
   * Makes an empty filter, or from the spool a complete one if it cannot {@link Ability#ADD}.
   *
   * @param ceiling whether to add as many bits to its own system's sizing as the rate takes
   */
  public OpenFilter create(
      long n, double p, boolean ceiling, KeySpool spool, @Nullable String blockHash) {
    Keys<byte[]> keys = Keys.BYTES;
    Filter<byte[]> filter =
        switch (this) {
          case GO, GO_JSON ->
              ceiling ? GoFilter.withCeiling(keys, n, p) : GoFilter.create(keys, n, p);
          case GUAVA ->
              ceiling ? GuavaFilter.withCeiling(keys, n, p) : GuavaFilter.create(keys, n, p);
          case SPARK ->
              ceiling ? SparkFilter.withCeiling(keys, n, p) : SparkFilter.create(keys, n, p);
          case SPARK_V1 ->
              ceiling ? SparkFilter.withCeilingV1(keys, n, p) : SparkFilter.createV1(keys, n, p);
          case PARQUET ->
              ceiling ? ParquetFilter.withCeiling(keys, n, p) : ParquetFilter.create(keys, n, p);
          case BIP37 ->
              ceiling ? Bip37Filter.withCeiling(keys, n, p) : Bip37Filter.create(keys, n, p);
          case BIP158 -> Bip158Filter.create(keys, spool.keys(), required(blockHash));
        };
    return new OpenFilter(filter, this, false);
  }

  Filter<byte[]> load(Path path, @Nullable String blockHash) throws IOException {
    return switch (this) {
      case GO -> GoFilter.load(path, Keys.BYTES);
      case GO_JSON -> GoFilter.loadJson(path, Keys.BYTES);
      case GUAVA -> GuavaFilter.load(path, Keys.BYTES);
      case SPARK, SPARK_V1 -> SparkFilter.load(path, Keys.BYTES);
      case PARQUET -> ParquetFilter.load(path, Keys.BYTES);
      case BIP37 -> Bip37Filter.load(path, Keys.BYTES);
      case BIP158 -> Bip158Filter.load(path, Keys.BYTES, required(blockHash));
    };
  }

  /** Returns a filter as this format writes it. */
  StorableFilter toSave(StorableFilter filter, FilterLocation target, Console console) {
    if (this == SPARK_V1 && filter instanceof SparkFilter<?> spark && spark.version() != 1) {
      console.warn(
          target + " is in Spark's version 2, which hashes otherwise and cannot become spark-v1");
    }
    return this == GO_JSON ? ((GoFilter<?>) filter).asJson() : filter;
  }

  private static String required(@Nullable String blockHash) {
    if (blockHash == null) {
      throw new IllegalArgumentException("--format bip158 needs --block-hash, the filter's key");
    }
    return blockHash;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
