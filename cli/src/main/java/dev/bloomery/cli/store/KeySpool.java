package dev.bloomery.cli.store;

import dev.bloomery.AddableFilter;
import dev.bloomery.AddableHashedFilter;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.RemovableHashedFilter;
import dev.bloomery.cli.input.pipeline.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keys put aside until all are known, in memory up to a bound and then in a temporary file. For our
 * own kinds it keeps only their hashes.
 */
public final class KeySpool implements Closeable {
  private static final long MEMORY_BOUND = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);

  private record Extent(long start, int length) {}

  private final Keys<byte[]> keys;
  private final boolean hashesOnly;
  private final DistinctCount distinct = new DistinctCount();
  private final List<ByteBuffer> held = new ArrayList<>();
  private final List<Extent> spilled = new ArrayList<>();
  private @Nullable FileChannel spill;
  private long bytes;

  /** Starts empty, for a filter of this type and these keys. */
  public KeySpool(FilterType type, Keys<byte[]> keys) {
    this.keys = keys;
    this.hashesOnly = type instanceof FilterType.Native;
  }

  /** Takes a batch's keys. */
  public void add(Batch batch) throws IOException {
    int size = batch.keys().size();
    long[] hashes = batch.hashes(keys);
    Arrays.stream(hashes, 0, size).forEach(distinct::add);
    keep(hashesOnly ? blockOf(hashes, size) : blockOf(List.copyOf(batch.keys())));
  }

  /** Takes the hashes of some keys, for one of our kinds. */
  public void addHashes(long[] hashes) throws IOException {
    Arrays.stream(hashes).forEach(distinct::add);
    keep(blockOf(hashes, hashes.length));
  }

  /** Returns a capacity that holds the distinct keys: their number, or at most 3% above it. */
  public long capacity() {
    return distinct.capacity();
  }

  /** Adds all keys to a filter of the spool's type, in order. */
  public void addTo(AddableFilter<byte[]> filter) {
    if (filter instanceof AddableHashedFilter<byte[]> hashed) {
      blocks()
          .map(KeySpool::hashesOf)
          .forEachOrdered(run -> hashed.addEachHash(run, 0, run.length, new boolean[run.length]));
    } else {
      blocks().map(KeySpool::keysOf).forEachOrdered(filter::addAll);
    }
  }

  /** Returns about how many distinct keys one of our filters lacks. */
  public double countAbsent(HashedFilter<byte[]> filter) {
    DistinctCount absent = new DistinctCount();
    blocks()
        .map(KeySpool::hashesOf)
        .forEachOrdered(
            run -> {
              boolean[] held = new boolean[run.length];
              filter.mightContainEachHash(run, 0, run.length, held);
              for (int i = 0; i < run.length; i++) {
                if (!held[i]) {
                  absent.add(run[i]);
                }
              }
            });
    return absent.estimate();
  }

  /** Removes all keys from one of our filters, and returns how many it did not hold. */
  public long removeFrom(RemovableHashedFilter<byte[]> filter) {
    return blocks()
        .map(KeySpool::hashesOf)
        .mapToLong(
            run -> {
              boolean[] held = new boolean[run.length];
              filter.removeEachHash(run, 0, run.length, held);
              return IntStream.range(0, run.length).filter(i -> !held[i]).count();
            })
        .sum();
  }

  /** Returns the hashes of all keys, for one of our kinds. */
  public LongStream hashes() {
    return blocks().map(KeySpool::hashesOf).flatMapToLong(Arrays::stream);
  }

  List<byte[]> keys() {
    return blocks().map(KeySpool::keysOf).flatMap(List::stream).toList();
  }

  private void keep(ByteBuffer block) throws IOException {
    bytes += block.remaining();
    if (bytes <= MEMORY_BOUND) {
      held.add(block);
      return;
    }
    try {
      if (spill == null) {
        // On Unix this unlinks the file at once, so not even a killed command leaves it behind.
        spill =
            FileChannel.open(
                Files.createTempFile("bloomery", ".spool"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      spilled.add(new Extent(spill.position(), block.remaining()));
      while (block.hasRemaining()) {
        spill.write(block);
      }
    } catch (IOException failure) {
      throw new IOException(
          "cannot put keys aside in %s (%s); set TMPDIR to another folder"
              .formatted(System.getProperty("java.io.tmpdir"), failure.getMessage()),
          failure);
    }
  }

  /** Returns the blocks in order. */
  private Stream<ByteBuffer> blocks() {
    return Stream.concat(
        held.stream().map(ByteBuffer::duplicate), spilled.stream().map(this::read));
  }

  private ByteBuffer read(Extent extent) {
    ByteBuffer block = ByteBuffer.allocate(extent.length);
    try {
      IOUtils.readFully(Objects.requireNonNull(spill).position(extent.start), block);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return block.flip();
  }

  private static long[] hashesOf(ByteBuffer block) {
    long[] hashes = new long[block.remaining() / Long.BYTES];
    block.asLongBuffer().get(hashes);
    return hashes;
  }

  private static ByteBuffer blockOf(long[] hashes, int size) {
    ByteBuffer block = ByteBuffer.allocate(size * Long.BYTES);
    block.asLongBuffer().put(hashes, 0, size);
    return block;
  }

  private static ByteBuffer blockOf(List<byte[]> keys) {
    ByteBuffer block =
        ByteBuffer.allocate(keys.stream().mapToInt(key -> Integer.BYTES + key.length).sum());
    keys.forEach(key -> block.putInt(key.length).put(key));
    return block.flip();
  }

  private static List<byte[]> keysOf(ByteBuffer block) {
    List<byte[]> keys = new ArrayList<>();
    while (block.hasRemaining()) {
      byte[] key = new byte[block.getInt()];
      block.get(key);
      keys.add(key);
    }
    return keys;
  }

  @Override
  public void close() throws IOException {
    if (spill != null) {
      spill.close();
    }
  }
}
