package dev.bloomery.benchmarks.report;

import static dev.bloomery.benchmarks.report.BloomSections.lead;
import static dev.bloomery.benchmarks.subjects.Contender.COMMONS_COUNTING;
import static dev.bloomery.benchmarks.subjects.Contender.COUNTING;
import static dev.bloomery.benchmarks.subjects.Contender.COUNTING_BATCH;
import static dev.bloomery.benchmarks.subjects.Contender.CUCKOO;
import static dev.bloomery.benchmarks.subjects.Contender.CUCKOOFILTER4J;
import static dev.bloomery.benchmarks.subjects.Contender.CUCKOO_BATCH;
import static dev.bloomery.benchmarks.subjects.Contender.FUSE;
import static dev.bloomery.benchmarks.subjects.Contender.FUSE_BATCH;
import static dev.bloomery.benchmarks.subjects.Contender.ORESTES_COUNTING;
import static dev.bloomery.benchmarks.subjects.Contender.XORFUSE8;

import dev.bloomery.benchmarks.report.Jvm.Timing;
import dev.bloomery.benchmarks.subjects.Contender;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The counting, cuckoo and fuse filters beside their peers, at about equal measured rates. */
final class FamilySection {
  private static final long KEYS = 10_000_000;
  private static final List<Contender> IMMUTABLE = List.of(FUSE, FUSE_BATCH, XORFUSE8);

  private FamilySection() {}

  static String measure() {
    Jvm jvm = Jvm.standard();
    ToDoubleFunction<Contender> lookup = c -> jvm.lookup(c, KEYS, rateToAsk(c)).nanos();
    ToDoubleFunction<Contender> add = c -> jvm.add(c, KEYS, rateToAsk(c)).nanos();
    Table table = new Table("ns per key", "Lookup", "Add", "Measured rate", "Bits per key");
    for (Contender contender :
        List.of(
            COUNTING,
            COUNTING_BATCH,
            COMMONS_COUNTING,
            ORESTES_COUNTING,
            CUCKOO,
            CUCKOO_BATCH,
            CUCKOOFILTER4J,
            FUSE,
            FUSE_BATCH,
            XORFUSE8)) {
      Timing timing = jvm.lookup(contender, KEYS, rateToAsk(contender));
      table.row(
          contender.label(),
          timing.nanos(),
          IMMUTABLE.contains(contender) ? "" : Table.number(add.applyAsDouble(contender)),
          Table.percent(timing.rate()),
          timing.bitsPerKey());
    }
    List<Contender> counters = List.of(COMMONS_COUNTING, ORESTES_COUNTING);
    Targets targets = new Targets();
    targets.atLeast("Counting lookup against the faster peer", lead(lookup, COUNTING, counters), 2);
    targets.atLeast("The same, in batches", lead(lookup, COUNTING_BATCH, counters), 2);
    targets.atLeast("Counting add against the faster peer", lead(add, COUNTING, counters), 2);
    targets.atLeast("Cuckoo lookup", lead(lookup, CUCKOO, List.of(CUCKOOFILTER4J)), 3);
    targets.atLeast("Fuse lookup, one at a time", lead(lookup, FUSE, List.of(XORFUSE8)), 1);
    targets.atLeast("Fuse lookup, batch", lead(lookup, FUSE_BATCH, List.of(XORFUSE8)), 1.5);
    return table.toString() + targets;
  }

  private static double rateToAsk(Contender contender) {
    if (IMMUTABLE.contains(contender)) {
      return 0.004;
    }
    // CuckooFilter4J gives about twice the rate that it is asked for.
    return contender == CUCKOOFILTER4J ? 0.005 : 0.01;
  }
}
