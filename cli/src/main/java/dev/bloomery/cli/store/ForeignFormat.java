package dev.bloomery.cli.store;

import dev.bloomery.Ability;
import dev.bloomery.Filter;
import dev.bloomery.Keys;
import dev.bloomery.StorableFilter;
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

  /** Makes an empty filter, or from the spool a complete one if it cannot {@link Ability#ADD}. */
  public OpenFilter create(long capacity, double rate, KeySpool spool, @Nullable String blockHash) {
    Filter<byte[]> filter =
        switch (this) {
          case GO, GO_JSON -> GoFilter.create(Keys.BYTES, capacity, rate);
          case GUAVA -> GuavaFilter.create(Keys.BYTES, capacity, rate);
          case SPARK -> SparkFilter.create(Keys.BYTES, capacity, rate);
          case SPARK_V1 -> SparkFilter.createV1(Keys.BYTES, capacity, rate);
          case PARQUET -> ParquetFilter.create(Keys.BYTES, capacity, rate);
          case BIP37 -> Bip37Filter.create(Keys.BYTES, capacity, rate);
          case BIP158 -> Bip158Filter.create(Keys.BYTES, spool.keys(), required(blockHash));
        };
    return new OpenFilter(filter, this, false);
  }

  /**
   * Like {@link #create}, with as many more bits than its own system's sizing as the rate takes.
   */
  public OpenFilter withCeiling(
      long capacity, double rate, KeySpool spool, @Nullable String blockHash) {
    Filter<byte[]> filter =
        switch (this) {
          case GO, GO_JSON -> GoFilter.withCeiling(Keys.BYTES, capacity, rate);
          case GUAVA -> GuavaFilter.withCeiling(Keys.BYTES, capacity, rate);
          case SPARK -> SparkFilter.withCeiling(Keys.BYTES, capacity, rate);
          case SPARK_V1 -> SparkFilter.withCeilingV1(Keys.BYTES, capacity, rate);
          case PARQUET -> ParquetFilter.withCeiling(Keys.BYTES, capacity, rate);
          case BIP37 -> Bip37Filter.withCeiling(Keys.BYTES, capacity, rate);
          case BIP158 -> create(capacity, rate, spool, blockHash).filter();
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

  void save(StorableFilter filter, Path path) throws IOException {
    (this == GO_JSON ? ((GoFilter<?>) filter).asJson() : filter).save(path);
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
