package dev.bloomery.benchmarks.report;

import static dev.bloomery.benchmarks.subjects.Contender.BATCH;
import static dev.bloomery.benchmarks.subjects.Contender.COMMONS;
import static dev.bloomery.benchmarks.subjects.Contender.DATASKETCHES;
import static dev.bloomery.benchmarks.subjects.Contender.FASTFILTER;
import static dev.bloomery.benchmarks.subjects.Contender.FLOOR;
import static dev.bloomery.benchmarks.subjects.Contender.GUAVA;
import static dev.bloomery.benchmarks.subjects.Contender.GUAVA_FORMAT;
import static dev.bloomery.benchmarks.subjects.Contender.MAPPED;
import static dev.bloomery.benchmarks.subjects.Contender.NATIVE;
import static dev.bloomery.benchmarks.subjects.Contender.PARQUET;
import static dev.bloomery.benchmarks.subjects.Contender.SCALAR;
import static dev.bloomery.benchmarks.subjects.Contender.SINGLE;
import static dev.bloomery.benchmarks.subjects.Contender.SINGLE_SCALAR;
import static dev.bloomery.benchmarks.subjects.Contender.SPARK;

import dev.bloomery.benchmarks.jmh.UrlLookups;
import dev.bloomery.benchmarks.subjects.Contender;
import dev.bloomery.benchmarks.timers.SharedAddTimer;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The Bloom filter beside its peers. */
final class BloomSections {
  static final long SMALL = 100_000;
  static final long LARGE = 100_000_000;
  static final double RATE = 0.01;

  private static final int ROUNDS = 3;
  private static final long MEDIUM = 10_000_000;
  private static final List<Long> SIZES = List.of(SMALL, LARGE);
  private static final String HOME = System.getProperty("java.home");

  private BloomSections() {}

  static String peers() throws IOException {
    Jvm jvm = Jvm.standard();
    Boost boost = new Boost();
    takeTurns(jvm, boost);
    Table speeds = new Table("Speed of", "1e5 keys", "1e8 keys");
    for (Contender ours : List.of(NATIVE, BATCH, SCALAR)) {
      compare(
          speeds,
          ours.label() + ": lookup against Boost",
          keys -> lookup(jvm, ours, keys).lead(boost.figure("batch-lookup", keys)));
      compare(
          speeds,
          ours.label() + ": add against Boost",
          keys -> add(jvm, ours, keys).lead(boost.figure("batch-add", keys)));
    }
    for (Contender ours : List.of(SINGLE, SINGLE_SCALAR)) {
      compare(
          speeds,
          ours.label() + ": lookup against FastFilter",
          keys -> lookup(jvm, ours, keys).lead(lookup(jvm, FASTFILTER, keys)));
      compare(
          speeds,
          ours.label() + ": add against FastFilter",
          keys -> add(jvm, ours, keys).lead(add(jvm, FASTFILTER, keys)));
    }

    List<Contender> java =
        List.of(
            NATIVE,
            BATCH,
            SCALAR,
            SINGLE,
            SINGLE_SCALAR,
            GUAVA,
            SPARK,
            DATASKETCHES,
            COMMONS,
            PARQUET,
            FASTFILTER);
    Table table =
        new Table(
            "ns per key",
            "Lookup, 1e5",
            "Lookup, 1e8",
            "Add, 1e5",
            "Add, 1e8",
            "Rate, 1e8",
            "Bits per key");
    for (Contender contender : Stream.concat(java.stream(), Stream.of(FLOOR)).toList()) {
      table.row(
          contender.label(),
          lookup(jvm, contender, SMALL),
          lookup(jvm, contender, LARGE),
          add(jvm, contender, SMALL),
          add(jvm, contender, LARGE),
          contender == FLOOR ? "" : Table.percent(jvm.measuredRate(contender, LARGE, RATE)),
          jvm.bitsPerKey(contender, LARGE, RATE));
    }
    for (String way : List.of("batch", "single")) {
      table.row(
          "Boost.Bloom (C++), " + way + "*",
          boost.figure(way + "-lookup", SMALL),
          boost.figure(way + "-lookup", LARGE),
          boost.figure(way + "-add", SMALL),
          boost.figure(way + "-add", LARGE),
          Table.percent(boost.figure("rate", LARGE).nanos()),
          boost.figure("bits", LARGE).nanos());
    }
    Chart.drawLookups(jvm, java);
    return table + "\n" + speeds;
  }

  /** A busy host slows a few minutes at a time, so the two sides of each ratio run in turns. */
  private static void takeTurns(Jvm jvm, Boost boost) {
    for (int round = 0; round < ROUNDS; round++) {
      for (long keys : SIZES) {
        boost.takeTurn(keys);
        for (Contender contender :
            List.of(NATIVE, BATCH, SCALAR, SINGLE, FASTFILTER, SINGLE_SCALAR)) {
          jvm.takeTurn(contender, keys, RATE);
        }
      }
    }
  }

  static String otherKeys() {
    Jvm jvm = Jvm.standard();
    Function<Contender, Timing> urls =
        contender -> jvm.time(UrlLookups.class, Map.of("contender", contender));
    Function<Contender, Timing> strict = contender -> jvm.lookup(contender, MEDIUM, 1e-9);
    Table table = new Table("ns per lookup", "1e6 URL strings at 1%", "1e7 longs at 1e-9");
    for (Contender contender : List.of(NATIVE, BATCH, SINGLE, GUAVA, SPARK, DATASKETCHES)) {
      table.row(contender.label(), urls.apply(contender), strict.apply(contender));
    }
    Ratios ratios = new Ratios();
    ratios.times("Single URL lookup against Guava", urls.apply(SINGLE).lead(urls.apply(GUAVA)));
    ratios.times("Batch URL lookup against Guava", urls.apply(BATCH).lead(urls.apply(GUAVA)));
    ratios.times(
        "Batch lookup at 1e-9 against Guava", strict.apply(BATCH).lead(strict.apply(GUAVA)));
    return table.toString() + ratios;
  }

  static String otherJvms() {
    String newer = System.getenv("JAVA25_HOME");
    if (newer == null) {
      throw new IllegalStateException("set JAVA25_HOME to the folder of a JDK 25");
    }
    Map<String, Jvm> jvms = new LinkedHashMap<>();
    jvms.put("JDK 25", new Jvm(newer, 1));
    jvms.put("JDK 17, `-XX:MaxVectorSize=16`", new Jvm(HOME, 1, "-XX:MaxVectorSize=16"));
    Table table =
        new Table(
            "ns per lookup",
            "Keys",
            "Batch",
            "Batch, scalar",
            "Single",
            "FastFilter",
            "Single against it");
    jvms.forEach(
        (name, jvm) -> {
          for (long keys : SIZES) {
            Timing single = lookup(jvm, SINGLE, keys);
            Timing peer = lookup(jvm, FASTFILTER, keys);
            table.row(
                name,
                Table.power((double) keys),
                lookup(jvm, BATCH, keys),
                lookup(jvm, SCALAR, keys),
                single,
                peer,
                Table.times(single.lead(peer)));
          }
        });
    return table.toString();
  }

  static String threads() throws IOException {
    Jvm one = new Jvm(HOME, 1);
    Jvm two = new Jvm(HOME, 2);
    Table table =
        new Table(
            "ns per key, all threads together",
            "One thread",
            "Two",
            "Two against one",
            "64",
            "64 against two");
    for (Contender contender : List.of(NATIVE, BATCH, SINGLE)) {
      String way = contender.label() + ":";
      for (long keys : SIZES) {
        Timing alone = lookup(one, contender, keys);
        Timing pair = lookup(two, contender, keys);
        table.row(
            way + " lookup, " + Table.power((double) keys),
            alone,
            pair,
            Table.times(pair.lead(alone)),
            "",
            "");
      }
      List<String> timer =
          List.of(SharedAddTimer.class.getName(), contender.name(), Long.toString(LARGE));
      Map<String, Timing> adds = KindsSection.run(timer);
      Timing alone = Objects.requireNonNull(adds.get("1"));
      Timing pair = Objects.requireNonNull(adds.get("2"));
      Timing crowd = Objects.requireNonNull(adds.get("64"));
      table.row(
          way + " add, 1e8",
          alone,
          pair,
          Table.times(pair.lead(alone)),
          crowd,
          Table.times(crowd.lead(pair)));
    }
    return table.toString();
  }

  static String otherHomes() {
    Jvm jvm = Jvm.standard();
    Table table = new Table("ns per lookup", "1e5 keys", "1e7 keys");
    for (Contender contender : List.of(MAPPED, SCALAR, GUAVA_FORMAT, GUAVA)) {
      table.row(contender.label(), lookup(jvm, contender, SMALL), lookup(jvm, contender, MEDIUM));
    }
    return table.toString();
  }

  private static void compare(Table table, String name, ToDoubleFunction<Long> lead) {
    table.row(name, Table.times(lead.applyAsDouble(SMALL)), Table.times(lead.applyAsDouble(LARGE)));
  }

  private static Timing lookup(Jvm jvm, Contender contender, long keys) {
    return jvm.lookup(contender, keys, RATE);
  }

  private static Timing add(Jvm jvm, Contender contender, long keys) {
    return jvm.add(contender, keys, RATE);
  }
}
