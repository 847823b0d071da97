package dev.bloomery.internal.parts;

import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.storage.HeapWords;
import dev.bloomery.internal.storage.Words;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A build in parts in this process: hashes are collected, counted, and then solved on all cores.
 */
public final class PartedBuild implements Closeable {
  /**
   * What a build may use. None of it changes the filter.
   *
   * @param heapBytes how much is stored on the heap before the rest goes to a file
   * @param runLength how many hashes are stored at once
   */
  public record Resources(Path folder, long heapBytes, int runLength, int threads) {
    /** The heap that one thread needs to sort and solve a part. */
    private static final long BYTES_PER_THREAD = 48 << 20;

    /** Takes a quarter of the heap for storage, and up to half of it to work in. */
    public static Resources of(Path folder) {
      Runtime runtime = Runtime.getRuntime();
      long heap = runtime.maxMemory();
      long threads = Math.min(runtime.availableProcessors(), heap / 2 / BYTES_PER_THREAD);
      // Just under a power of two, so that an array and its header fill the collector's regions.
      long runLength = Math.min(1 << 22, Long.highestOneBit(heap / 100)) - 4;
      return new Resources(folder, heap / 4, (int) runLength, (int) Math.max(1, threads));
    }
  }

  /** The parts of a filter, which can be read until the build is closed. */
  public static final class Solved {
    private final List<Stored> parts;

    private Solved(List<Stored> parts) {
      this.parts = parts;
    }

    /** Returns their outlines, in order. */
    public List<long[]> outlines() {
      return parts.stream().map(Stored::outline).toList();
    }

    /** Writes their words, in order. */
    public void writeWords(PayloadWriter payload) throws IOException {
      for (Stored part : parts) {
        payload.putLongs(part.read());
      }
    }

    /** Returns their words on the heap, followed by so many zeros. */
    public Words words(int zeros) throws IOException {
      Words all = HeapWords.allocate(parts.stream().mapToLong(Stored::length).sum() + zeros);
      long at = 0;
      for (Stored part : parts) {
        for (long word : part.read()) {
          all.set(at++, word);
        }
      }
      return all;
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Parts are never compared.
  private record Stored(long[] outline, SpillStore.Item words, int length) {
    long[] read() throws IOException {
      LongBuffer all = LongBuffer.allocate(length);
      words.read(0, length, (some, from, to) -> all.put(some, from, to - from));
      return all.array();
    }
  }

  /** So few hashes are sorted within the second-level cache. */
  private static final int COUNTED_AT_ONCE = 1 << 16;

  private final int threads;
  private final SpillStore store;
  private final HashBuckets buckets;
  private @Nullable List<Part> parts;

  /** Starts with no hashes. */
  public PartedBuild(Resources resources) {
    this.threads = resources.threads();
    this.store = new SpillStore(resources.folder(), resources.heapBytes());
    this.buckets = new HashBuckets(store, resources.runLength());
  }

  /** Takes a hash, unless the hashes have been counted. */
  public void add(long hash) throws IOException {
    checkTakesHashes();
    buckets.add(hash);
  }

  /** Takes a stretch of an array. */
  public void addAll(long[] hashes, int from, int to) throws IOException {
    checkTakesHashes();
    buckets.addAll(hashes, from, to);
  }

  /** Takes the hashes of a stream. */
  public void addAll(LongStream hashes) {
    hashes
        .sequential()
        .forEach(
            hash -> {
              try {
                add(hash);
              } catch (IOException failure) {
                throw new UncheckedIOException(failure.getMessage(), failure);
              }
            });
  }

  /** Returns the number of distinct hashes. */
  public long keys() throws IOException {
    return parts().stream().mapToLong(Part::keys).sum();
  }

  /** Builds every part. */
  public Solved solve(PartedKind kind, double rate) throws IOException {
    List<Part> all = parts();
    long keys = keys();
    return new Solved(
        ParallelTasks.run(
            all.size(),
            threads,
            () -> {
              PartedKind.Solver solver = kind.solver(keys, rate);
              return part -> store(solver.build(all.get(part).range(), buckets));
            }));
  }

  private void checkTakesHashes() {
    store.checkOpen();
    if (parts != null) {
      throw new IllegalStateException("no key can be added once the keys are counted or built");
    }
  }

  private Stored store(BuiltPart part) throws IOException {
    int length = part.words().length;
    return new Stored(part.outline(), store.put(part.words(), length), length);
  }

  private List<Part> parts() throws IOException {
    store.checkOpen();
    if (parts == null) {
      long ranges = buckets.finish() / COUNTED_AT_ONCE;
      int depth = Math.min(HashBuckets.DEPTH, Long.SIZE - Long.numberOfLeadingZeros(ranges));
      List<List<Part>> counted =
          ParallelTasks.run(
              1 << depth,
              threads,
              () -> {
                DistinctHashes room = new DistinctHashes();
                return range ->
                    RangeSplitter.count(HashRange.numbered(range, depth), buckets, room);
              });
      parts = RangeSplitter.join(counted.stream().flatMap(List::stream).toList());
    }
    return parts;
  }

  @Override
  public void close() throws IOException {
    store.close();
  }
}
