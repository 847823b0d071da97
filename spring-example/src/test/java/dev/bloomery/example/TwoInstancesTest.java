package dev.bloomery.example;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.guard.GuardStatus;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.redis.testing.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import redis.clients.jedis.Jedis;

/** An instance on Lettuce and one on Jedis, which share a real PostgreSQL and a real Redis. */
@Timeout(900)
class TwoInstancesTest {
  private static final int GRACE_MILLIS = 300;
  private static final int OLD_ROWS = 3_000;
  private static final int MISSING_IDS = 1_000;

  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final Postgres database = new Postgres();
  private List<Instance> both;

  TwoInstancesTest() throws Exception {}

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void missNoCommittedRowWhateverHappensToRedis(boolean confirm) throws Exception {
    endure(confirm, 1);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void missNoCommittedRowInManyRounds(boolean confirm) throws Exception {
    endure(confirm, 5);
  }

  private Instance start(String client, boolean confirm) {
    List<String> properties = new ArrayList<>(Instance.sharing(database.url(), redis));
    if (!confirm) {
      properties.add("spring.profiles.include=marked");
    }
    properties.add("spring.data.redis.client-type=" + client);
    properties.add("bloomery.filters.customer-ids.capacity=" + OLD_ROWS);
    properties.addAll(
        Instance.ofGuards(
            "grace=" + GRACE_MILLIS + "ms",
            "timeout=500ms",
            "write-timeout=500ms",
            "confirm=" + confirm));
    return new Instance(properties);
  }

  private void endure(boolean confirm, int rounds) throws Exception {
    Schema.create(database.url(), OLD_ROWS);
    try (Instance first = start("lettuce", confirm);
        Instance second = start("jedis", confirm)) {
      both = List.of(first, second);
      try (Traffic traffic = new Traffic(both, MILLISECONDS.toNanos(4 * GRACE_MILLIS))) {
        settle(traffic);
        for (int round = 0; round < rounds; round++) {
          commitAcrossARebuild(both.get(round % 2), both.get(1 - round % 2));
          settle(traffic);
          flush();
          settle(traffic);
          restartFromAnOldSnapshot(traffic, !confirm);
          settle(traffic);
        }
        assertThat(traffic.longCommits).hasPositiveValue();
        assertThat(traffic.rollbacks).hasPositiveValue();
        System.out.println(traffic);
      }
      for (Instance instance : both) {
        Traffic.findAll(instance, "id > " + OLD_ROWS + " or id % 100 = 0");
        keepMissingIdsFromTheDatabase(instance);
        assertThat(instance.guard("customer-ids").wrongRejections()).isZero();
      }
    }
  }

  /** Waits until both instances trust their filters, and has them prove it under traffic. */
  private void settle(Traffic traffic) throws Exception {
    both.forEach(Instance::awaitRejecting);
    traffic.awaitMore(traffic.commits, 10);
    Traffic.findAll(both.get(0), "id > (select max(id) from customer) - 200");
  }

  /** The rebuild cannot wait for another instance's transaction, and does not see its row. */
  private static void commitAcrossARebuild(Instance writer, Instance rebuilder) throws Exception {
    PlatformTransactionManager transactions = writer.bean(PlatformTransactionManager.class);
    TransactionStatus open = transactions.getTransaction(TransactionDefinition.withDefaults());
    Customer saved = writer.bean(Customers.class).save(new Customer(UUID.randomUUID() + "@x.org"));
    rebuildOn(rebuilder);
    transactions.commit(open);
    rebuilder.awaitRejecting();
    assertThat(rebuilder.get("/customers/" + saved.getId()).statusCode()).isEqualTo(200);
  }

  private static void rebuildOn(Instance instance) throws Exception {
    var guard = instance.guard("customer-ids");
    Await.until("no rebuild is running", () -> !guard.status().rebuilding());
    GuardStatus before = guard.status();
    assertThat(instance.post("/actuator/bloomery/customer-ids").statusCode()).isEqualTo(200);
    Await.until(
        "it is rebuilt", () -> !Objects.equals(guard.status().rebuiltAt(), before.rebuiltAt()));
  }

  private void flush() {
    try (Jedis admin = redis.connect()) {
      admin.flushAll();
    }
  }

  private void restartFromAnOldSnapshot(Traffic traffic, boolean writesFail) throws Exception {
    try (Jedis admin = redis.connect()) {
      // A rebuild's lease in the snapshot would hold up the next rebuild for half a minute.
      Await.until(
          "there is a snapshot without a rebuild",
          () -> isIdle(admin) && admin.save().equals("OK") && isIdle(admin));
    }
    traffic.awaitMore(traffic.commits, 20);
    redis.kill();
    traffic.awaitMore(writesFail ? traffic.refusals : traffic.commits, 5);
    traffic.awaitMore(traffic.reads, 20);
    for (Instance instance : both) {
      Await.until(
          "the outage shows",
          () -> instance.get("/actuator/health").body().contains("failing-open"));
      assertThat(instance.get("/actuator/health").statusCode()).isEqualTo(200);
    }
    redis.restart();
  }

  private static boolean isIdle(Jedis admin) {
    return admin.keys("*.lease").isEmpty();
  }

  private static void keepMissingIdsFromTheDatabase(Instance instance) throws Exception {
    var guard = instance.guard("customer-ids");
    Await.until("it has room for its keys", () -> !guard.fill().orElseThrow().overCapacity());
    instance.awaitRejecting();
    long before = instance.statements();
    for (int i = 0; i < MISSING_IDS; i++) {
      assertThat(instance.bean(Customers.class).findById(1_000_000L + i)).isEmpty();
    }
    long reached = instance.statements() - before;
    System.out.println(reached + " of " + MISSING_IDS + " missing ids reached the database");
    // A guard that trusts its filter samples one in a hundred.
    assertThat(reached).isLessThanOrEqualTo(MISSING_IDS / 50);
  }
}
