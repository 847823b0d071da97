package dev.bloomery.benchmarks.timers;

import static dev.bloomery.benchmarks.timers.Stopwatch.CHUNK;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.benchmarks.subjects.Kind;
import dev.bloomery.benchmarks.subjects.Workload;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Times the growing and the scalable filter in turns, from empty. Usage: KEYS RATE. */
public final class GrowingTimer {
  private static final List<Kind> RIVALS = List.of(Kind.GROWING, Kind.SCALABLE);
  private static final int TURNS = 100;
  private static final Keys<Long> KEYS = Keys.LONG;

  private final long count;
  private final double rate;
  private final long[] queries;
  private final long[] hashes = new long[CHUNK];
  private final boolean[] answers = new boolean[CHUNK];
  private int asked;

  private GrowingTimer(long count, double rate) {
    this.count = count;
    this.rate = rate;
    this.queries = Arrays.stream(Workload.halfPresent(count, 1 << 22)).map(Workload::key).toArray();
  }

  public static void main(String[] arguments) {
    GrowingTimer timer =
        new GrowingTimer(Long.parseLong(arguments[0]), Double.parseDouble(arguments[1]));
    timer.ask(timer.fill());
  }

  /** Each filter takes its keys singly in every other turn, and in batches in the rest. */
  private List<AddableHashedFilter<Long>> fill() {
    List<AddableHashedFilter<Long>> filters =
        RIVALS.stream().map(kind -> kind.empty(count, rate)).toList();
    Map<String, Double> nanos = new TreeMap<>();
    for (int turn = 0; turn < TURNS; turn++) {
      boolean batches = turn % 2 == 0;
      for (int i = 0; i < filters.size(); i++) {
        Consumer<long[]> adder = batches ? filters.get(i)::addAll : singly(filters.get(i));
        double mean = Stopwatch.feed(count * turn / TURNS, count * (turn + 1) / TURNS, adder);
        String name = RIVALS.get(i).label() + (batches ? "-batch-add" : "-single-add");
        nanos.merge(name, 2 * mean / TURNS, Double::sum);
      }
    }
    nanos.forEach(Stopwatch::print);
    return filters;
  }

  private Consumer<long[]> singly(AddableHashedFilter<Long> filter) {
    return keys -> {
      for (int i = 0; i < keys.length; i++) {
        answers[i] = filter.addHash(KEYS.hashLong(keys[i]));
      }
    };
  }

  private void ask(List<AddableHashedFilter<Long>> filters) {
    Map<String, Runnable> lookups = new TreeMap<>();
    for (int i = 0; i < filters.size(); i++) {
      AddableHashedFilter<Long> filter = filters.get(i);
      String kind = RIVALS.get(i).label();
      lookups.put(
          kind + "-batch-lookup",
          () -> filter.mightContainEachHash(nextHashes(), 0, CHUNK, answers));
      lookups.put(kind + "-single-lookup", () -> askSingly(filter));
      Stopwatch.print(kind + "-bits", (double) filter.stats().bits() / count);
    }
    Stopwatch.repeat(lookups);
  }

  private void askSingly(AddableHashedFilter<Long> filter) {
    long[] next = nextHashes();
    for (int i = 0; i < CHUNK; i++) {
      answers[i] = filter.mightContainHash(next[i]);
    }
  }

  private long[] nextHashes() {
    asked = (asked + CHUNK) % queries.length;
    System.arraycopy(queries, asked, hashes, 0, CHUNK);
    KEYS.hashLongs(hashes, CHUNK);
    return hashes;
  }
}
