package dev.bloomery.spark.internal.job;

import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.spark.internal.build.Build;
import dev.bloomery.spark.internal.build.BuildInput;
import dev.bloomery.spark.internal.keys.RowKeys;
import dev.bloomery.spark.internal.store.Destination;
import dev.bloomery.spark.internal.store.FilterFile;
import dev.bloomery.spark.internal.store.FilterSet;
import dev.bloomery.spark.internal.store.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The jobs that store one filter: a build, an add and a merge. */
public final class Writes {
  private interface Builder {
    Build run(BuildInput input, Destination target) throws IOException;
  }

  private Writes() {}

  /** Builds a filter to a plan. */
  public static FilterStats build(JobOptions job, FilterPlan plan, String name) throws IOException {
    return build(
        job,
        plan.variant(),
        name,
        (input, target) -> Build.of(input, plan, job.metadata(), target));
  }

  /** Builds a filter that is sized to its keys. For a blocklist, the rate is a whole lookup's. */
  public static FilterStats build(JobOptions job, FilterVariant variant, double rate, String name)
      throws IOException {
    Limits.checkRate(rate);
    double own = job.newKeys().blocklist().map(rule -> rule.filterRate(rate)).orElse(rate);
    // A rate that is out of reach for one key is refused before the rows are read.
    FilterPlan least = FilterPlan.of(variant, 1, own);
    return build(
        job,
        least.variant(),
        name,
        (input, target) -> Build.of(input, variant, own, job.metadata(), target));
  }

  private static FilterStats build(
      JobOptions job, FilterVariant variant, String name, Builder builder) throws IOException {
    Build.check(variant);
    RowKeys keys = job.newKeys();
    Storage storage = new Storage(job.columns().sparkSession());
    try (Destination target = new Destination(name, keys.keys().seed() != 0, storage)) {
      if (!target.home().holds(variant)) {
        throw new IllegalArgumentException(
            "a "
                + variant
                + " filter cannot be kept in Redis; give a path, or build a Bloom filter");
      }
      // A name that is too long, or one that the user may not touch, fails before any job has run.
      boolean unused = target.home().exists();
      BuildInput input = job.input(keys);
      try (Build build = builder.run(input, target)) {
        new Review(input, job.allowed(), target).ofBuild(build.stats());
        target.commit(build.filter());
        return build.stats();
      }
    }
  }

  /** Adds keys to a stored Bloom filter, or to a new one if there is none and a plan is given. */
  public static FilterStats add(JobOptions job, @Nullable FilterPlan ifAbsent, String name)
      throws IOException {
    if (ifAbsent != null && ifAbsent.kind() != FilterKind.BLOOM) {
      throw new IllegalArgumentException("Spark adds only to Bloom filters, got a " + ifAbsent);
    }
    Storage storage = new Storage(job.columns().sparkSession());
    return Snapshot.retrying(
        () -> storage.exists(name) ? List.of(FilterFile.inspect(name, storage)) : List.of(),
        stored -> {
          if (!stored.files().isEmpty()) {
            FilterFile base = stored.files().get(0);
            Metadata notes = job.notesOver(base.header().metadata());
            BuildInput input = job.input(job.keysOf(base));
            return combine(input, planOf(base), notes, job.allowed(), stored, name, storage);
          } else if (ifAbsent == null) {
            throw new FileNotFoundException(
                storage.qualify(name)
                    + " does not exist; give the add a capacity and a rate for a new filter");
          }
          BloomPlan plan = ifAbsent.bloomPlan().orElseThrow();
          BuildInput input = job.input(job.newKeys());
          return combine(input, plan, job.metadata(), job.allowed(), stored, name, storage);
        });
  }

  /** Stores the union of some Bloom filters of one plan. */
  public static FilterStats merge(SparkSession session, List<String> sources, String name)
      throws IOException {
    Storage storage = new Storage(session);
    Storage.checkName(name);
    return Snapshot.retrying(
        () -> FilterSet.find(sources, storage).files(),
        stored -> {
          FilterFile first = stored.files().get(0);
          BloomPlan plan = planOf(first);
          for (FilterFile other : stored.files()) {
            if (!Arrays.equals(planOf(other).shape(), plan.shape())) {
              throw new IllegalArgumentException(
                  ("%s and %s differ in size or layout; build them to one plan, or look them up"
                          + " together without a merge")
                      .formatted(first, other));
            }
          }
          RowKeys keys = RowKeys.withoutColumns(first.keysId(), first.seed());
          BuildInput none = new BuildInput(session.emptyDataFrame(), keys, false);
          Metadata notes = Metadata.of(first.header().metadata());
          for (FilterFile other : stored.files()) {
            notes.addExceptions(Metadata.of(other.header().metadata()).exceptions());
          }
          return combine(none, plan, notes, Set.of(), stored, name, storage);
        });
  }

  private static FilterStats combine(
      BuildInput input,
      BloomPlan plan,
      Metadata notes,
      Set<Allowance> allowed,
      Snapshot bases,
      String name,
      Storage storage)
      throws IOException {
    try (Destination target = new Destination(name, input.keys().seed() != 0, storage);
        Build build = Build.onto(bases.files(), input, plan, notes, target)) {
      new Review(input, allowed, target).ofAdd(build.stats());
      target.lock();
      bases.check();
      target.commit(build.filter());
      return build.stats();
    }
  }

  static BloomPlan planOf(FilterFile file) {
    FilterHeader header = file.header();
    if (header.kind() != FilterKind.BLOOM) {
      throw new IllegalArgumentException(
          ("%s is a %s filter, and Spark adds to and merges only Bloom filters; put the new keys in"
                  + " another filter and look up both")
              .formatted(file, header.kind()));
    }
    return BloomPlan.fromShape(file.shape(), 0, header.capacity(), header.rate());
  }
}
