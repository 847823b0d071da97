package dev.bloomery.benchmarks.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Funnels;
import dev.bloomery.Filter;
import dev.bloomery.Keys;
import dev.bloomery.benchmarks.subjects.Workload;
import dev.bloomery.bloom.BloomFilter;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Lookups of URL strings in a filter of a million at 1%. Half of them hit. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH runs the setup.
public class UrlLookups {
  private static final int KEYS = 1_000_000;
  private static final double RATE = 0.01;
  private static final int CHUNK = Parameters.CHUNK;

  @Param("BATCH")
  public String contender;

  private final boolean[] answers = new boolean[CHUNK];
  private Consumer<List<String>> lookUpChunk;
  private List<String> queries;
  private int at;

  @Setup
  public void fill() {
    queries = Arrays.stream(Workload.halfPresent(KEYS, 1 << 20)).mapToObj(Workload::url).toList();
    lookUpChunk =
        switch (contender) {
          case "NATIVE", "BATCH" -> {
            System.setProperty("bloomery.native", Boolean.toString(contender.equals("NATIVE")));
            Filter<String> filter = ours();
            yield chunk -> filter.mightContainEach(chunk, answers);
          }
          case "SINGLE" -> singly(ours()::mightContain);
          case "GUAVA" -> {
            var filter =
                com.google.common.hash.BloomFilter.create(Funnels.stringFunnel(UTF_8), KEYS, RATE);
            addUrls(filter::put);
            yield singly(filter::mightContain);
          }
          case "SPARK" -> {
            var filter = org.apache.spark.util.sketch.BloomFilter.create(KEYS, RATE);
            addUrls(filter::putString);
            yield singly(filter::mightContainString);
          }
          case "DATASKETCHES" -> {
            var filter = BloomFilterBuilder.createByAccuracy(KEYS, RATE, 1);
            addUrls(filter::update);
            yield singly(filter::query);
          }
          default -> throw new IllegalArgumentException(contender + " takes no strings");
        };
  }

  @Benchmark
  @OperationsPerInvocation(CHUNK)
  public boolean[] lookUp() {
    lookUpChunk.accept(queries.subList(at, at + CHUNK));
    at = (at + CHUNK) % queries.size();
    return answers;
  }

  private static Filter<String> ours() {
    BloomFilter<String> filter = BloomFilter.create(Keys.STRING, KEYS, RATE);
    addUrls(filter::add);
    return filter;
  }

  private static void addUrls(Consumer<String> filter) {
    LongStream.range(0, KEYS).mapToObj(Workload::url).forEach(filter);
  }

  private Consumer<List<String>> singly(Predicate<String> filter) {
    return chunk -> {
      for (int i = 0; i < CHUNK; i++) {
        answers[i] = filter.test(chunk.get(i));
      }
    };
  }
}
