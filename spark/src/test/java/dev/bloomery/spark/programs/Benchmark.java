package dev.bloomery.spark.programs;

import static java.util.Comparator.comparingDouble;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.udf;

import com.google.errorprone.annotations.FormatMethod;
import dev.bloomery.FilterKind;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.spark.BloomeryExtensions;
import dev.bloomery.spark.SparkFilters;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.sketch.BloomFilter;

/** Measures Bloomery beside Spark's own filter, and prints Markdown tables. */
public final class Benchmark {
  private static final int PARTITIONS = 64;
  private static final double RATE = 0.01;

  /** Of the short measurements. Those that take long are timed once. */
  private static final int RUNS = 3;

  /** A filter of fewer keys is merged from copies, and shows nothing of the shuffle. */
  private static final long FEWEST_ROWS = 1_000_000;

  private static final int EARLIER_DAYS = 10;

  private final SparkSession spark;
  private final long rows;
  private final Path folder;
  private final String path;

  private Benchmark(SparkSession spark, long rows, Path folder) {
    this.spark = spark;
    this.rows = rows;
    this.folder = folder;
    this.path = folder.resolve("ids.bloom").toString();
  }

  /** Takes the number of rows, 1e8 unless given. */
  public static void main(String[] args) throws Exception {
    String count = args.length == 0 ? "1e8" : args[0];
    long rows = count.matches("\\d+([eE]\\d+)?") ? (long) Double.parseDouble(count) : 0;
    if (args.length > 1 || rows < FEWEST_ROWS) {
      System.err.println("usage: spark/benchmark [ROWS], with 1e6 rows or more");
      System.exit(2);
    }
    SparkSession spark =
        Cluster.withHeaps(4096)
            .config("spark.sql.extensions", BloomeryExtensions.class.getName())
            .config("spark.bloomery.splitBytes", "1m")
            .config("spark.sql.shuffle.partitions", PARTITIONS / 4)
            .config("spark.driver.maxResultSize", "0")
            .config("spark.sql.optimizer.runtime.bloomFilter.maxNumItems", Long.MAX_VALUE)
            .config("spark.sql.optimizer.runtime.bloomFilter.maxNumBits", Long.MAX_VALUE)
            .getOrCreate();
    Path folder = Files.createTempDirectory("benchmark");
    try {
      new Benchmark(spark, rows, folder).run();
    } finally {
      spark.stop();
      FileUtil.fullyDelete(folder.toFile());
    }
  }

  private void run() throws Exception {
    Dataset<?> members = range(0, rows);

    // This warms Spark's build up.
    BloomFilter unused =
        spark.range(0, FEWEST_ROWS, 1, 4).stat().bloomFilter("id", FEWEST_ROWS, RATE);
    long start = System.nanoTime();
    BloomFilter theirFilter = members.stat().bloomFilter("id", rows, RATE);
    double theirBuild = (System.nanoTime() - start) / 1e9;
    Column theirs = inUdf(theirFilter);
    double theirRate = measuredRate(theirs);

    FilterPlan plan = FilterPlan.of(FilterKind.BLOOM, rows, theirRate);
    Costs costs = buildOurs(members, plan);
    long bytes = plan.bytes();
    Column ours = SparkFilters.contains(path, "id");
    double ourRate = measuredRate(ours);

    header(
        "Spark " + spark.version() + ", " + "%,d".formatted(rows) + " longs",
        "Bloomery",
        "Spark's filter",
        "Speed");
    row("Measured rate | %.3f%% | %.3f%% | ", 100 * ourRate, 100 * theirRate);
    row("Bits per key | %.2f | %.2f | ", 8.0 * bytes / rows, (double) theirFilter.bitSize() / rows);
    row(
        "Build, s | %.2f | %.2f | %.1f×",
        costs.seconds(), theirBuild, theirBuild / costs.seconds());

    double theirApply = apply(theirs, 1);
    double ourApply = apply(ours, RUNS);
    row("Apply, s | %.2f | %.2f | %.1f×", ourApply, theirApply, theirApply / ourApply);
    // No batch is made for a lookup inside another expression.
    double ourSingly = apply(coalesce(ours, lit(false)), 1);
    row(
        "Apply without batches, s | %.2f | %.2f | %.1f×",
        ourSingly, theirApply, theirApply / ourSingly);
    printDailyJob();
    printDriversShare();
    printEstimate(costs, bytes);
  }

  /** Returns the median of some builds, after one to warm up. */
  private Costs buildOurs(Dataset<?> members, FilterPlan plan) throws Exception {
    SparkFilters.build(members, plan, path, "id");
    List<Costs> runs = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      runs.add(Costs.of(spark.sparkContext(), () -> SparkFilters.build(members, plan, path, "id")));
    }
    runs.sort(comparingDouble(Costs::seconds));
    return runs.get(RUNS / 2);
  }

  private Column inUdf(BloomFilter filter) {
    Broadcast<BloomFilter> shared =
        JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(filter);
    UDF1<Long, Boolean> contains = id -> shared.value().mightContainLong(id);
    return udf(contains, DataTypes.BooleanType).apply(col("id"));
  }

  /** This also has the executors open the filter, and warms its lookup up. */
  private double measuredRate(Column contains) {
    long strangers = rows / 10;
    return (double) range(-strangers, 0).where(contains).count() / strangers;
  }

  /** Returns the median time to ask about as many rows as there are keys, half of them members. */
  private double apply(Column contains, int runs) {
    double[] seconds = new double[runs];
    for (int run = 0; run < runs; run++) {
      long start = System.nanoTime();
      long found = spark.range(0, 2 * rows, 2, PARTITIONS).where(contains).count();
      seconds[run] = (System.nanoTime() - start) / 1e9;
      if (found < rows / 2) {
        throw new IllegalStateException("a filter lost keys");
      }
    }
    Arrays.sort(seconds);
    return seconds[runs / 2];
  }

  /**
   * Half of the day's keys are new. Spark's exact answer takes a join with all the earlier days.
   */
  private void printDailyJob() throws Exception {
    long day = rows / 20;
    long known = EARLIER_DAYS * day;
    String seen = folder.resolve("seen").toString();
    for (int run = 0; run < EARLIER_DAYS; run++) {
      Dataset<?> unused =
          SparkFilters.unseen(spark.range(run * day, (run + 1) * day), seen, run, "id");
    }
    Dataset<?> today = spark.range(known - day / 2, known + day / 2);
    double ours = secondsToCount(day / 2, () -> SparkFilters.unseen(today, seen, "today", "id"));
    double theirs =
        secondsToCount(
            day / 2, () -> today.dropDuplicates("id").join(spark.range(known), "id", "left_anti"));

    header("The daily job", "Bloomery", "Spark's anti join", "Speed");
    row(
        "%,d rows after %d such days, s | %.2f | %.2f | %.1f×",
        day, EARLIER_DAYS, ours, theirs, theirs / ours);
  }

  private static double secondsToCount(long expected, Callable<Dataset<?>> query) throws Exception {
    long start = System.nanoTime();
    long found = query.call().count();
    if (found != expected) {
      throw new IllegalStateException(found + " rows, not " + expected);
    }
    return (System.nanoTime() - start) / 1e9;
  }

  /** It follows the filter's size, so a few keys do. Two tasks are Spark's best case. */
  private void printDriversShare() throws Exception {
    Dataset<?> few = spark.range(0, 1000, 1, 2);
    FilterPlan small = FilterPlan.of(FilterKind.BLOOM, rows, RATE);
    FilterPlan large = FilterPlan.of(FilterKind.BLOOM, 8 * rows, RATE);
    header("The driver", "Filter, MB", "Heap over idle, MB", "Bytes moved, of the filter's");
    printDriver("Spark's build", small, () -> few.stat().bloomFilter("id", rows, RATE));
    printDriver("Our build", small, () -> SparkFilters.build(few, small, path, "id"));
    printDriver("Our build", large, () -> SparkFilters.build(few, large, path, "id"));
    printDriver("Our add", large, () -> SparkFilters.add(few, path, "id"));
  }

  private static void printDriver(String job, FilterPlan plan, Callable<?> work) throws Exception {
    FutureTask<Long> moved = new FutureTask<>(() -> Cluster.bytesMovedByDriver(work));
    long heap = heapDuring(moved);
    row(
        "%s | %.0f | %.0f | %.2f%%",
        job, plan.bytes() / 1e6, heap / 1e6, 100.0 * moved.get() / plan.bytes());
  }

  /** Returns the most that was live, over what was before, when sampled by full collections. */
  private static long heapDuring(FutureTask<?> running) throws Exception {
    long idle = liveHeap();
    new Thread(running).start();
    long most = idle;
    while (!running.isDone()) {
      Thread.sleep(200);
      most = Math.max(most, liveHeap());
    }
    return most - idle;
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }

  /** Scales the measured costs, and lets no step be faster than its bytes can cross the network. */
  private void printEstimate(Costs costs, long bytes) {
    double keys = 1e11;
    int executors = 100;
    int cores = 4 * executors;
    double linkBytesPerSecond = 10e9 / 8;
    int copiesStored = 3;
    int bytesInAPart = 32 << 20;
    double scale = keys / rows;
    double shuffled = costs.shuffledBytes() * scale;
    double size = bytes * scale;
    double deal = costs.dealSeconds() * scale / cores;
    double sent = shuffled + copiesStored * size;
    double fill =
        Math.max(costs.fillSeconds() * scale / cores, sent / executors / linkBytesPerSecond);
    double commit = costs.commitSeconds() / costs.parts() * size / bytesInAPart;
    header(
        "Step of a build", "Measured", "Estimate: 1e11 keys, 100 executors of 4 cores, 10 Gbit/s");
    row(
        "Shuffle | %.2f bytes a key | %.0f GB, %.1f GB an executor",
        shuffled / keys, shuffled / 1e9, shuffled / 1e9 / executors);
    row(
        "Filter | %.2f bytes a key | %.0f GB, %.1f GB an executor",
        (double) bytes / rows, size / 1e9, size / 1e9 / executors);
    row("Hash and deal | %.1f ns a key and core | %.0f s", 1e9 * costs.dealSeconds() / rows, deal);
    row(
        "Fetch, fill and write | %.1f ns a key and core | %.0f s",
        1e9 * costs.fillSeconds() / rows, fill);
    row(
        "Commit, on the driver | %.1f ms a part | %.0f s",
        1e3 * costs.commitSeconds() / costs.parts(), commit);
    row("All | %.2f s | %.0f s", costs.seconds(), deal + fill + commit);
  }

  private Dataset<?> range(long from, long to) {
    return spark.range(from, to, 1, PARTITIONS);
  }

  private static void header(String... titles) {
    System.out.println("\n| " + String.join(" | ", titles) + " |");
    System.out.println("|---" + "|--:".repeat(titles.length - 1) + "|");
  }

  @FormatMethod
  private static void row(String cells, Object... values) {
    System.out.println("| " + String.format(Locale.ROOT, cells, values) + " |");
  }
}
