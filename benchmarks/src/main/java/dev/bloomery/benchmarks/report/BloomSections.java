package dev.bloomery.benchmarks.report;

import static dev.bloomery.benchmarks.subjects.Contender.BATCH;
import static dev.bloomery.benchmarks.subjects.Contender.COMMONS;
import static dev.bloomery.benchmarks.subjects.Contender.DATASKETCHES;
import static dev.bloomery.benchmarks.subjects.Contender.FASTFILTER;
import static dev.bloomery.benchmarks.subjects.Contender.FLOOR;
import static dev.bloomery.benchmarks.subjects.Contender.GUAVA;
import static dev.bloomery.benchmarks.subjects.Contender.GUAVA_FORMAT;
import static dev.bloomery.benchmarks.subjects.Contender.MAPPED;
import static dev.bloomery.benchmarks.subjects.Contender.PARQUET;
import static dev.bloomery.benchmarks.subjects.Contender.SCALAR;
import static dev.bloomery.benchmarks.subjects.Contender.SINGLE;
import static dev.bloomery.benchmarks.subjects.Contender.SPARK;

import dev.bloomery.benchmarks.jmh.UrlLookups;
import dev.bloomery.benchmarks.report.Jvm.Timing;
import dev.bloomery.benchmarks.subjects.Contender;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The Bloom filter beside its peers. */
final class BloomSections {
  static final long SMALL = 100_000;
  static final long LARGE = 100_000_000;
  static final double RATE = 0.01;

  private static final long MEDIUM = 10_000_000;
  private static final List<Long> SIZES = List.of(SMALL, LARGE);
  private static final List<Contender> PEERS =
      List.of(GUAVA, SPARK, DATASKETCHES, COMMONS, PARQUET, FASTFILTER);

  private BloomSections() {}

  static String peers() throws IOException {
    Jvm jvm = Jvm.standard();
    List<Contender> all =
        List.of(
            BATCH, SCALAR, SINGLE, GUAVA, SPARK, DATASKETCHES, COMMONS, PARQUET, FASTFILTER, FLOOR);
    Table table = grid(jvm, all);
    Chart.drawLookups(jvm, all.subList(0, all.size() - 1));
    Targets targets = new Targets();
    for (long keys : SIZES) {
      String at = ", " + Table.power((double) keys) + " keys";
      ToDoubleFunction<Contender> lookup = contender -> jvm.lookup(contender, keys, RATE).nanos();
      ToDoubleFunction<Contender> add = contender -> jvm.add(contender, keys, RATE).nanos();
      targets.atLeast("Batch lookup against Guava" + at, lead(lookup, BATCH, List.of(GUAVA)), 20);
      targets.atLeast(
          "Batch lookup against FastFilter" + at, lead(lookup, BATCH, List.of(FASTFILTER)), 3.5);
      targets.atLeast(
          "Scalar batch lookup against Guava" + at, lead(lookup, SCALAR, List.of(GUAVA)), 10);
      targets.atLeast("Single lookup against Guava" + at, lead(lookup, SINGLE, List.of(GUAVA)), 4);
      targets.atLeast("Single lookup against the best peer" + at, lead(lookup, SINGLE, PEERS), 1);
      targets.atLeast("Batch add against Guava" + at, lead(add, BATCH, List.of(GUAVA)), 12);
      targets.atLeast(
          "Batch add against the best peer" + at, lead(add, BATCH, PEERS), keys == LARGE ? 2 : 1);
      targets.atLeast("Single add against Guava" + at, lead(add, SINGLE, List.of(GUAVA)), 4);
      targets.atLeast(
          "Single add against the best thread-safe peer" + at,
          lead(add, SINGLE, List.of(GUAVA, SPARK)),
          1);
    }
    double floor = jvm.lookup(FLOOR, LARGE, RATE).nanos();
    double ours = jvm.lookup(BATCH, LARGE, RATE).nanos();
    targets.atMost("Batch lookup time over the memory floor, 1e8 keys", ours / floor, 1.5, "×");
    return table.toString() + targets;
  }

  static String otherKeys() {
    Jvm jvm = Jvm.standard();
    ToDoubleFunction<Contender> urls =
        contender -> jvm.time(UrlLookups.class, Map.of("contender", contender)).nanos();
    ToDoubleFunction<Contender> strict = contender -> jvm.lookup(contender, MEDIUM, 1e-9).nanos();
    Table table = new Table("ns per lookup", "1e6 URL strings at 1%", "1e7 longs at 1e-9");
    for (Contender contender : List.of(BATCH, SINGLE, GUAVA, SPARK, DATASKETCHES)) {
      table.row(contender.label(), urls.applyAsDouble(contender), strict.applyAsDouble(contender));
    }
    Targets targets = new Targets();
    targets.atLeast("Single URL lookup against Guava", lead(urls, SINGLE, List.of(GUAVA)), 2.5);
    targets.atLeast("Batch URL lookup against Guava", lead(urls, BATCH, List.of(GUAVA)), 2.5);
    targets.atLeast("Batch lookup at 1e-9 against Guava", lead(strict, BATCH, List.of(GUAVA)), 4);
    return table.toString() + targets;
  }

  static String otherJvms() {
    String newer = System.getenv("JAVA25_HOME");
    if (newer == null) {
      throw new IllegalStateException("set JAVA25_HOME to the folder of a JDK 25");
    }
    List<Contender> some = List.of(BATCH, SCALAR, SINGLE, GUAVA, FASTFILTER, FLOOR);
    return "On JDK 25:\n\n"
        + grid(new Jvm(newer, 1), some)
        + "\nOn JDK 17 with `-XX:UseAVX=2`:\n\n"
        + grid(new Jvm(System.getProperty("java.home"), 1, "-XX:UseAVX=2"), some);
  }

  static String twoThreads() {
    Jvm one = Jvm.standard();
    Jvm two = new Jvm(System.getProperty("java.home"), 2);
    Table table = new Table("ns per lookup, all threads together", "Keys", "One thread", "Two");
    Targets targets = new Targets();
    for (long keys : SIZES) {
      for (Contender contender : List.of(BATCH, SINGLE, FLOOR)) {
        double alone = one.lookup(contender, keys, RATE).nanos();
        double together = two.lookup(contender, keys, RATE).nanos();
        String size = Table.power((double) keys);
        table.row(contender.label(), size, alone, together);
        if (contender != FLOOR) {
          targets.atLeast(
              "Two threads against one: " + contender.label() + ", " + size, alone / together, 1.7);
        }
      }
    }
    return table.toString() + targets;
  }

  static String otherHomes() {
    Jvm jvm = Jvm.standard();
    Table table = new Table("ns per lookup", "1e5 keys", "1e7 keys");
    for (Contender contender : List.of(MAPPED, SCALAR, GUAVA_FORMAT, GUAVA)) {
      table.row(
          contender.label(),
          jvm.lookup(contender, SMALL, RATE).nanos(),
          jvm.lookup(contender, MEDIUM, RATE).nanos());
    }
    Targets targets = new Targets();
    for (long keys : List.of(SMALL, MEDIUM)) {
      String at = ", " + Table.power((double) keys) + " keys";
      ToDoubleFunction<Contender> lookup = contender -> jvm.lookup(contender, keys, RATE).nanos();
      targets.atMost(
          "Mapped time over the heap's scalar time" + at,
          lead(lookup, SCALAR, List.of(MAPPED)),
          1.5,
          "×");
      targets.atLeast(
          "Guava's format against Guava" + at, lead(lookup, GUAVA_FORMAT, List.of(GUAVA)), 1);
    }
    return table.toString() + targets;
  }

  /** Returns how many times faster one contender is than the fastest of some others. */
  static double lead(ToDoubleFunction<Contender> nanos, Contender ours, List<Contender> theirs) {
    return theirs.stream().mapToDouble(nanos).min().orElseThrow() / nanos.applyAsDouble(ours);
  }

  private static Table grid(Jvm jvm, List<Contender> contenders) {
    Table table =
        new Table(
            "ns per key",
            "Lookup, 1e5",
            "Lookup, 1e8",
            "Add, 1e5",
            "Add, 1e8",
            "Rate, 1e8",
            "Bits per key, 1e8");
    for (Contender contender : contenders) {
      Timing large = jvm.lookup(contender, LARGE, RATE);
      table.row(
          contender.label(),
          jvm.lookup(contender, SMALL, RATE).nanos(),
          large.nanos(),
          jvm.add(contender, SMALL, RATE).nanos(),
          jvm.add(contender, LARGE, RATE).nanos(),
          contender == FLOOR ? "" : Table.percent(large.rate()),
          large.bitsPerKey());
    }
    return table;
  }
}
