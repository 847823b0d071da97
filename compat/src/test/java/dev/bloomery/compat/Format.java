package dev.bloomery.compat;

import static dev.bloomery.compat.GuavaFilter.Strategy.MURMUR128_MITZ_32;

import dev.bloomery.Keys;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** Every variant of foreign Bloom filter, for the tests that they all must pass. */
enum Format {
  GO,
  GUAVA_32,
  GUAVA_64,
  SPARK_V1,
  SPARK_V2,
  PARQUET,
  BIP37,
  TEXTBOOK;

  /** Good hashes, under which the textbook's sizing holds. */
  static final List<TextbookHash> GOOD_HASHES =
      new Random(1)
          .longs(7)
          .mapToObj(seed -> (TextbookHash) Keys.BYTES.withSeed(seed)::hash)
          .toList();

  <K> ForeignBloomFilter<K> create(Keys<K> keys, long capacity, double rate) {
    return switch (this) {
      case GO -> GoFilter.create(keys, capacity, rate);
      case GUAVA_32 -> GuavaFilter.create(keys, capacity, rate, MURMUR128_MITZ_32);
      case GUAVA_64 -> GuavaFilter.create(keys, capacity, rate);
      case SPARK_V1 -> SparkFilter.createV1(keys, capacity, rate);
      case SPARK_V2 -> SparkFilter.create(keys, capacity, rate);
      case PARQUET -> ParquetFilter.create(keys, capacity, rate);
      case BIP37 -> Bip37Filter.create(keys, capacity, rate);
      case TEXTBOOK -> TextbookFilter.create(keys, capacity, rate, GOOD_HASHES);
    };
  }

  <K> ForeignBloomFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return switch (this) {
      case GO -> GoFilter.load(in, keys);
      case GUAVA_32, GUAVA_64 -> GuavaFilter.load(in, keys);
      case SPARK_V1, SPARK_V2 -> SparkFilter.load(in, keys);
      case PARQUET -> ParquetFilter.load(in, keys);
      case BIP37 -> Bip37Filter.load(in, keys);
      case TEXTBOOK -> TextbookFilter.load(in, keys, GOOD_HASHES);
    };
  }

  <K> ForeignBloomFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return switch (this) {
      case GO -> GoFilter.load(path, keys);
      case GUAVA_32, GUAVA_64 -> GuavaFilter.load(path, keys);
      case SPARK_V1, SPARK_V2 -> SparkFilter.load(path, keys);
      case PARQUET -> ParquetFilter.load(path, keys);
      case BIP37 -> Bip37Filter.load(path, keys);
      case TEXTBOOK -> TextbookFilter.load(path, keys, GOOD_HASHES);
    };
  }
}
