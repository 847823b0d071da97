package dev.bloomery.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.testing.Await;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** Inserts, rollbacks and reads on every instance. A committed row that is missed fails it. */
final class Traffic implements AutoCloseable {
  private record Row(long id, String email) {}

  private interface Job {
    void runOnce(Instance instance, Random random) throws Exception;
  }

  final AtomicInteger commits = new AtomicInteger();
  final AtomicInteger longCommits = new AtomicInteger();
  final AtomicInteger rollbacks = new AtomicInteger();
  final AtomicInteger refusals = new AtomicInteger();
  final AtomicInteger reads = new AtomicInteger();

  private final AtomicInteger emails = new AtomicInteger();
  private final List<Row> committed = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> workers = new ArrayList<>();
  private final long longNanos;
  private volatile boolean running = true;

  Traffic(List<Instance> instances, long longTransactionNanos) {
    longNanos = longTransactionNanos;
    for (Instance instance : instances) {
      for (Job job :
          List.<Job>of(this::write, this::writeSlowly, this::readNewest, this::readAny)) {
        Random random = new Random(workers.size());
        workers.add(threads.submit(() -> repeat(job, instance, random)));
      }
    }
  }

  private Void repeat(Job job, Instance instance, Random random) throws Exception {
    while (running) {
      job.runOnce(instance, random);
      Thread.sleep(20);
    }
    return null;
  }

  private String newEmail() {
    return "user" + emails.incrementAndGet() + "@x.org";
  }

  /** A batch that has the same email twice is rolled back, after its first insert. */
  private void write(Instance instance, Random random) throws Exception {
    String first = newEmail();
    String second = random.nextInt(4) == 0 ? first : newEmail();
    HttpResponse<String> response = instance.post("/customers?email=" + first + "," + second);
    assertThat(response.statusCode()).isIn(first.equals(second) ? List.of(409) : List.of(200, 500));
    switch (response.statusCode()) {
      case 200 -> commits.incrementAndGet();
      case 409 -> rollbacks.incrementAndGet();
      default -> refusals.incrementAndGet();
    }
  }

  /** Stays open across whole rebuilds, with its keys in the filter, and then commits or not. */
  private void writeSlowly(Instance instance, Random random) {
    boolean commit = random.nextInt(4) > 0;
    String email = newEmail();
    try {
      instance
          .bean(TransactionTemplate.class)
          .executeWithoutResult(
              transaction -> {
                instance.bean(Customers.class).save(new Customer(email));
                LockSupport.parkNanos(longNanos);
                if (!commit) {
                  transaction.setRollbackOnly();
                }
              });
      (commit ? longCommits : rollbacks).incrementAndGet();
    } catch (RedisFilterException refused) {
      refusals.incrementAndGet();
    }
  }

  /** The database itself says what is committed, maybe before the writer has heard so. */
  private static List<Row> rows(Instance instance, String clause) {
    return instance
        .bean(JdbcTemplate.class)
        .query(
            "select id, email from customer " + clause,
            (row, unused) -> new Row(row.getLong(1), row.getString(2)));
  }

  private void readNewest(Instance instance, Random random) throws Exception {
    for (Row row : rows(instance, "order by id desc limit 1")) {
      read(instance, row);
      committed.add(row);
    }
  }

  private void readAny(Instance instance, Random random) throws Exception {
    int size = committed.size();
    if (size > 0) {
      read(instance, committed.get(size - 1 - random.nextInt(Math.min(size, 200))));
    }
  }

  private void read(Instance instance, Row row) throws Exception {
    String shouted = row.email.toUpperCase(Locale.ROOT);
    assertThat(instance.get("/customers/" + row.id).statusCode()).as("%s", row).isEqualTo(200);
    assertThat(instance.get("/customers?email=" + shouted).statusCode())
        .as("the email of %s", row)
        .isEqualTo(200);
    reads.addAndGet(2);
  }

  /** Looks up every committed row that meets a condition. */
  static void findAll(Instance instance, String condition) {
    Customers customers = instance.bean(Customers.class);
    assertThat(rows(instance, "where " + condition))
        .isNotEmpty()
        .allMatch(row -> customers.findById(row.id).isPresent());
  }

  /** Waits for one of the counts to rise, or for a worker to fail. */
  void awaitMore(AtomicInteger count, int more) throws Exception {
    int goal = count.get() + more;
    Await.until(
        "the traffic has gone on",
        () -> count.get() >= goal || workers.stream().anyMatch(Future::isDone));
    for (Future<?> worker : workers) {
      if (worker.isDone()) {
        worker.get();
      }
    }
  }

  @Override
  public void close() throws ExecutionException {
    running = false;
    threads.shutdown();
    try {
      for (Future<?> worker : workers) {
        worker.get();
      }
    } catch (InterruptedException interrupt) {
      throw new AssertionError(interrupt);
    }
  }

  @Override
  public String toString() {
    return "%s commits, %s long commits, %s rollbacks, %s refused writes, %s reads"
        .formatted(commits, longCommits, rollbacks, refusals, reads);
  }
}
