package dev.bloomery.cli.corpus;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.bloomery.AddableHashedFilter;
import dev.bloomery.cli.input.source.Sources;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;

/**
 * Remembers which shards a filter has taken, as keys among its n-grams. So one save stores both,
 * and any number of shards fit. Stored states depend on these hashes.
 *
 * <p>A shard has two marks: one of its file name and size, which spares reading a new shard to ask
 * about it, and one of its name and all its bytes. Each is so many keys that no false positive can
 * imitate it.
 */
final class ShardMarks {
  /** The chance that a filter seems to have a mark that it was never given. */
  private static final double MISTAKE = 1e-30;

  private final AddableHashedFilter<?> filter;
  private final long keysInMark;

  ShardMarks(AddableHashedFilter<?> filter, double rate) {
    this.filter = filter;
    this.keysInMark = keysInMark(rate);
  }

  /** Returns the capacity that the marks of so many shards take. */
  static long capacityFor(int shards, double rate) {
    return 2 * keysInMark(rate) * shards;
  }

  private static long keysInMark(double rate) {
    return (long) Math.ceil(StrictMath.log(MISTAKE) / StrictMath.log(rate));
  }

  /** Marks a shard, unless it is a pipe, which cannot be known again. */
  void add(String shard) throws IOException {
    if (Sources.isFile(shard)) {
      LongStream.concat(keysOf(bySize(shard)), keysOf(byContent(shard))).forEach(filter::addHash);
    }
  }

  boolean contains(String shard) throws IOException {
    return Sources.isFile(shard)
        && keysOf(bySize(shard)).allMatch(filter::mightContainHash)
        && keysOf(byContent(shard)).allMatch(filter::mightContainHash);
  }

  private LongStream keysOf(long mark) {
    return LongStream.range(0, keysInMark).map(i -> filter.keys().hashLong(mark + i));
  }

  private static long bySize(String shard) throws IOException {
    return named(shard).putLong(Files.size(Path.of(shard))).getAsLong();
  }

  private static long byContent(String shard) throws IOException {
    HashStream64 hash = named(shard);
    try (InputStream in = Files.newInputStream(Path.of(shard))) {
      byte[] bytes = new byte[64 << 10];
      for (int count; (count = in.read(bytes)) >= 0; ) {
        hash.putBytes(bytes, 0, count);
      }
    }
    return hash.getAsLong();
  }

  private static HashStream64 named(String shard) {
    return Hashing.komihash5_0().hashStream().putString(Path.of(shard).getFileName().toString());
  }
}
