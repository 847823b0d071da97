package dev.bloomery.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.guard.LookupGuard;
import dev.bloomery.redis.testing.Await;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.CacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

@SuppressWarnings("UnnecessaryLambda")
class AnnotationsTest extends Fixture {
  private static final Runnable NOTHING = () -> {};
  private static final Runnable FAIL =
      () -> {
        throw new ArithmeticException("after the insert");
      };

  private ApplicationContext context;

  private Items items() {
    context = loaded(start(HEAP_IDS, Items.class));
    return context.getBean(Items.class);
  }

  private List<Long> committedIds() {
    return CompletableFuture.supplyAsync(() -> sql.queryForList("select id from item", Long.class))
        .join();
  }

  /** Rebuilds from what another connection sees, and returns how many tickets were ever open. */
  @SuppressWarnings("unchecked")
  private long rebuildWithoutWaiting() {
    LookupGuard<Long> guard = (LookupGuard<Long>) guard(context);
    guard.setTicketPatience(Duration.ZERO);
    try {
      guard.rebuild(committedIds()::forEach);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    return guard.leakedTickets();
  }

  @Test
  void answerForAbsentKeysWithoutAQuery() {
    Items items = items();
    assertThat(items.find(7)).isEmpty();
    assertThat(items.exists("why", 7)).isFalse();
    assertThat(items.cached("/7")).isNull();
    assertThat(items.queries()).isZero();
    assertThat(items.find(1)).contains(1L);
    assertThat(items.exists("why", 1)).isTrue();
    assertThat(items.exists("why", null)).isFalse();

    sql.execute("delete from item");
    assertThat(items.find(1)).isEmpty();
    assertThat(items.exists("why", 1)).isFalse();
    assertThat(guard(context).stats().passedButAbsent()).isEqualTo(2);
  }

  @Test
  void rejectBeforeTheCacheAndTheTransaction() {
    Items items = items();
    assertThat(items.cached("/7")).isNull();
    assertThat(context.getBean(CacheManager.class).getCache("items").get("/7")).isNull();
    items.insert(7L);
    assertThat(items.cached("/7")).isEqualTo(7);
    assertThat(items.cached("/7")).isEqualTo(7);
    assertThat(items.queries()).isOne();

    assertThat(items.needingATransaction(8)).isNull();
    assertThatThrownBy(() -> items.needingATransaction(1))
        .isInstanceOf(IllegalTransactionStateException.class);
  }

  @Test
  void holdOneTicketUntilTheTransactionEnds() {
    Items items = items();
    transaction.executeWithoutResult(
        status -> {
          items.insertAll(5, 6);
          assertThat(items.find(items.generate(NOTHING))).isPresent();
          assertThat(rebuildWithoutWaiting()).isOne();
        });
    assertThat(committedIds()).hasSize(5).allMatch(id -> items.find(id).isPresent());

    transaction.executeWithoutResult(
        status -> {
          items.insert(9L);
          status.setRollbackOnly();
        });
    assertThat(rebuildWithoutWaiting()).isOne();
  }

  @Test
  void commitAGeneratedKeyOnlyOnceTheGuardHasIt() {
    Items items = items();
    long id = items.generate(() -> assertThat(committedIds()).hasSize(2));
    assertThat(items.find(id)).isPresent();
    assertThatThrownBy(() -> items.generate(FAIL)).isInstanceOf(ArithmeticException.class);
    assertThat(committedIds()).hasSize(3);
    assertThat(rebuildWithoutWaiting()).isZero();
  }

  @Test
  void giveANewTransactionATicketOfItsOwn() {
    Items items = items();
    transaction.executeWithoutResult(
        status -> {
          items.insert(5L);
          items.generateApart(() -> assertThat(rebuildWithoutWaiting()).isEqualTo(2));
          assertThatThrownBy(() -> items.generateApart(FAIL)).hasMessage("after the insert");
          assertThat(committedIds()).hasSize(3).allMatch(id -> items.find(id).isPresent());
        });
    assertThat(committedIds()).hasSize(4).allMatch(id -> items.find(id).isPresent());
  }

  @Test
  void forbidTheCommitOfAnUnknownKeyUnlessItWasRolledBack() {
    Items items = items();
    assertThatThrownBy(
            () ->
                transaction.executeWithoutResult(
                    status -> {
                      assertThatThrownBy(() -> items.generate(FAIL)).isNotNull();
                      assertThatThrownBy(() -> items.generateNested(FAIL)).isNotNull();
                    }))
        .hasMessageContaining("a row whose key the guard lacks");
    assertThat(committedIds()).hasSize(2);

    transaction.executeWithoutResult(
        status -> {
          assertThatThrownBy(() -> items.generateNested(FAIL)).hasMessage("after the insert");
          items.generateNested(NOTHING);
        });
    assertThat(committedIds()).hasSize(3).allMatch(id -> items.find(id).isPresent());
  }

  @Test
  void forbidItAlsoForAWriteJustBeforeTheCommit() {
    Items items = items();
    TransactionSynchronization listener =
        new TransactionSynchronization() {
          @Override
          public void beforeCommit(boolean readOnly) {
            assertThatThrownBy(() -> items.generate(FAIL)).hasMessage("after the insert");
          }
        };
    assertThatThrownBy(
            () ->
                transaction.executeWithoutResult(
                    status -> TransactionSynchronizationManager.registerSynchronization(listener)))
        .hasMessageContaining("a row whose key the guard lacks");
    assertThat(committedIds()).hasSize(2);
  }

  @Test
  void passALookupInsideAWritingTransaction() {
    Items items = items();
    transaction.executeWithoutResult(
        status -> {
          sql.execute("insert into item (id) values (7)");
          assertThat(items.find(7)).isPresent();
        });
    transaction.setReadOnly(true);
    transaction.executeWithoutResult(status -> assertThat(items.find(8)).isEmpty());
    assertThat(items.queries()).isOne();
  }

  @Test
  void refuseANullKey() {
    assertThatThrownBy(() -> items().insert(null)).hasMessageContaining("resultKey");
  }

  @Test
  void inShadowFindARowThatWasWrittenBehindTheGuardsBack() {
    context = loaded(start(HEAP_IDS + "ids.guard.shadow=true", Items.class));
    sql.execute("insert into item (id) values (7)");
    assertThat(context.getBean(Items.class).find(7)).isPresent();
    assertThat(guard(context).wrongRejections()).isOne();
  }

  public record Order(Long id) {}

  static class Orders {
    @GuardedLookup(value = "ids", key = "#order?.id")
    public boolean has(int other, Order order) {
      return order == null || order.id() < 7;
    }

    @WritesKeys(value = "ids", key = "#orders.![id]")
    public void insert(List<Order> orders) {}
  }

  @Test
  void takeKeysOutOfArguments() {
    context = loaded(start(HEAP_IDS, Orders.class));
    Orders orders = context.getBean(Orders.class);
    orders.insert(List.of(new Order(5L), new Order(6L)));
    // An expression is compiled after a hundred calls.
    for (int i = 0; i < 200; i++) {
      assertThat(orders.has(7, new Order(6L))).isTrue();
      assertThat(orders.has(6, new Order(7L))).isFalse();
    }
    assertThat(orders.has(7, null)).isTrue();
    assertThat(guard(context).stats().rejected()).isEqualTo(200);
  }

  static class Emails {
    private final JdbcTemplate sql;

    Emails(JdbcTemplate sql) {
      this.sql = sql;
    }

    @GuardedLookup("emails")
    public boolean has(String email) {
      return !sql.queryForList("select id from item where email = ?", email).isEmpty();
    }

    @WritesKeys(value = "emails", key = "#email ?: {}")
    @WritesKeys(value = "ids", key = "#p0")
    public void insert(long id, String email) {
      sql.update("insert into item values (?, ?)", id, email);
    }
  }

  @ParameterizedTest
  @MethodSource
  void findRowsOfACaseBlindColumn(String keys) {
    String emails = "emails.guard.query=select~email~from~item emails.guard.confirm-timeout=1min ";
    context = start(HEAP_IDS + emails + keys, Emails.class, Items.class);
    Await.until(
        "both are loaded",
        () ->
            context.getBean(Guards.class).all().stream()
                .allMatch(kept -> kept.guard.status().loaded()));
    Emails bean = context.getBean(Emails.class);
    bean.insert(5, "Not an address");
    bean.insert(6, null);
    assertThat(bean.has("Alice@X.org")).isTrue();
    assertThat(bean.has("not an ADDRESS")).isTrue();
    assertThat(bean.has("bob@x.org")).isFalse();
    assertThat(context.getBean("emails", LookupGuard.class).stats().rejected()).isOne();
    assertThat(context.getBean(Items.class).find(6)).isPresent();
  }

  static Stream<String> findRowsOfACaseBlindColumn() {
    return Stream.of("emails.equality=folded", "emails.keys=email");
  }

  static class UnknownGuard {
    @GuardedLookup("idz")
    public Long find(long id) {
      return id;
    }
  }

  static class ListResult {
    @GuardedLookup("ids")
    public List<Long> find(long id) {
      return List.of();
    }
  }

  static class ListKey {
    @GuardedLookup("ids")
    public Optional<Long> find(List<Long> ids) {
      return Optional.empty();
    }
  }

  static class OtherKey {
    @GuardedLookup("ids")
    public boolean has(UUID id) {
      return true;
    }
  }

  static class UnknownVariable {
    @WritesKeys(value = "ids", key = "#result.id")
    public void save(long id) {}
  }

  static class FinalMethod {
    @WritesKeys("ids")
    public final void save(long id) {}
  }

  static class Later {
    @WritesKeys("ids")
    public CompletableFuture<Long> save(long id) {
      return CompletableFuture.completedFuture(id);
    }
  }

  @WritesKeys(value = "ids", resultKey = "id")
  static class VoidSaver {
    public void saveQuietly(long id) {}
  }

  @ParameterizedTest
  @MethodSource
  void stopStartUpWhereTheyCouldNotWork(Class<?> bean, String problem) {
    assertThatThrownBy(() -> start(HEAP_IDS, bean))
        .rootCause()
        .hasMessageContaining(bean.getSimpleName())
        .hasMessageContaining(problem);
  }

  static Stream<Arguments> stopStartUpWhereTheyCouldNotWork() {
    return Stream.of(
        Arguments.of(UnknownGuard.class, "no guard named 'idz'"),
        Arguments.of(ListResult.class, "cannot say that the key is absent"),
        Arguments.of(ListKey.class, "not one key"),
        Arguments.of(OtherKey.class, "a UUID is not one key"),
        Arguments.of(UnknownVariable.class, "no parameter #result"),
        Arguments.of(FinalMethod.class, "cannot intercept"),
        Arguments.of(Later.class, "after it returns"),
        Arguments.of(VoidSaver.class, "type void"));
  }
}
