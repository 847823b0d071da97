package dev.bloomery.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.bloomery.example.Postgres;
import dev.bloomery.guard.GuardStats;
import dev.bloomery.guard.LookupGuard;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.testing.Threads;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.hibernate.engine.jdbc.connections.spi.DataSourceBasedMultiTenantConnectionProviderImpl;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** Guards with the default settings hide no row, whoever wrote it and however. */
@Timeout(300)
class OnPostgresTest {
  private static final int RACED_ROWS = 20_000;
  private static final int WRITERS = 32;

  private static Postgres database;
  private static ConfigurableApplicationContext shop;

  private final Accounts accounts = shop.getBean(Accounts.class);
  private final EntityManager entities = shop.getBean(EntityManager.class);
  private final JdbcTemplate sql = shop.getBean(JdbcTemplate.class);

  private interface Writer {
    void write(long id, String email) throws Exception;
  }

  @BeforeAll
  static void start() throws IOException {
    database = new Postgres();
    database.psql(Shop.SCHEMA, "");
    shop = Shop.start(database.url());
  }

  @AfterAll
  static void stop() {
    try (Postgres server = database;
        ConfigurableApplicationContext application = shop) {
      shop = null;
    }
  }

  private static void inTransaction(Runnable work) {
    shop.getBean(TransactionTemplate.class).executeWithoutResult(status -> work.run());
  }

  private static GuardStats stats(ApplicationContext instance, String guard) {
    return instance.getBean(guard, LookupGuard.class).stats();
  }

  private Map<String, Writer> writers() {
    String insert = "insert into account (id, email) values ";
    return Map.ofEntries(
        way("save", (id, email) -> accounts.save(new Account(id, email))),
        way("saveAll", (id, email) -> accounts.saveAll(List.of(new Account(id, email)))),
        way(
            "persist",
            (id, email) -> inTransaction(() -> entities.persist(new Account(id, email)))),
        way("merge", (id, email) -> inTransaction(() -> entities.merge(new Account(id, email)))),
        way(
            "a cascade",
            (id, email) -> {
              Account sponsored = new Account(-id, null);
              sponsored.sponsor = new Account(id, email);
              accounts.save(sponsored);
            }),
        way(
            "dirty checking",
            (id, email) -> {
              accounts.save(new Account(id, null));
              inTransaction(() -> entities.find(Account.class, id).email = email);
            }),
        way(
            "@Modifying",
            (id, email) -> {
              accounts.save(new Account(id, null));
              accounts.rename(id, email);
            }),
        way("JdbcTemplate", (id, email) -> sql.update(insert + "(?, ?)", id, email)),
        way("psql", (id, email) -> database.psql(insert + "(" + id + ", '" + email + "')", "")),
        way(
            "COPY",
            (id, email) ->
                database.psql("copy account (id, email) from stdin", id + "\t" + email + "\n")));
  }

  private static Map.Entry<String, Writer> way(String name, Writer writer) {
    return Map.entry(name, writer);
  }

  @TestFactory
  Stream<DynamicTest> findsARowThatWasWrittenBy() {
    AtomicLong ids = new AtomicLong(100);
    return writers().entrySet().stream()
        .map(
            way ->
                dynamicTest(
                    way.getKey(),
                    () -> {
                      long id = ids.incrementAndGet();
                      String email = id + "@x.org";
                      awaitRejected("ids", () -> assertThat(accounts.findById(id)).isEmpty());
                      awaitRejected(
                          "emails", () -> assertThat(accounts.existsByEmail(email)).isFalse());
                      way.getValue().write(id, email);
                      assertThat(accounts.findById(id)).isPresent();
                      assertThat(accounts.existsByEmail(email)).isTrue();
                    }));
  }

  /** On a loaded machine, a confirming query may be slow enough for a lookup to pass. */
  private static void awaitRejected(String guard, Runnable lookup) {
    long before = stats(shop, guard).rejected();
    Await.until(
        "the guard rejects",
        () -> {
          lookup.run();
          return stats(shop, guard).rejected() > before;
        });
  }

  @Test
  void findsTheRowJustSavedFromAnEventListener() {
    accounts.save(new Account(2, null));
    inTransaction(() -> accounts.save(new Account(3, null)));
    assertThat(shop.getBean(Shop.class).heard).containsEntry(2L, true).containsEntry(3L, true);
  }

  @Test
  void findsAPaddedKey() {
    awaitRejected("codes", () -> assertThat(accounts.existsByCode("ab")).isFalse());
    sql.update("insert into account (id, code) values (4, 'ab')");
    assertThat(List.of("ab", "ab      ", "first")).allMatch(accounts::existsByCode);
  }

  @Test
  void findsAKeyThatATriggerChanged() {
    accounts.save(new Account(5, "trigger@x.org"));
    assertThat(accounts.existsByEmail("TRIGGER@X.ORG")).isTrue();
    assertThat(accounts.existsByEmail("trigger@x.org")).isFalse();
  }

  @Test
  void hidesNoneOfTheRowsThatOutsideWritersHaveJustCommitted() throws Exception {
    try (ConfigurableApplicationContext second = Shop.start(database.url())) {
      List<Accounts> instances = List.of(accounts, second.getBean(Accounts.class));
      Threads.race(
          WRITERS,
          writer -> {
            try (Connection outside = DriverManager.getConnection(database.url());
                PreparedStatement insert =
                    outside.prepareStatement("insert into account (id) values (?)")) {
              for (int row = writer; row < RACED_ROWS; row += WRITERS) {
                long id = 1_000L + row;
                if (row % 5 == 0) {
                  assertThat(instances.get(row % 2).findById(id)).isEmpty();
                }
                insert.setLong(1, id);
                insert.executeUpdate();
                assertThat(instances.get(row % 2).findById(id)).as("row %d", id).isPresent();
                assertThat(instances.get(1 - row % 2).findById(id)).as("row %d", id).isPresent();
              }
            }
          });
      GuardStats guarded = stats(second, "ids");
      assertThat(guarded.passed()).isGreaterThan(RACED_ROWS / 2);
      assertThat(guarded.rejected()).isGreaterThan(RACED_ROWS / 20);
    }
  }

  @Test
  void doesNotStartUnderRowLevelSecurityUnlessAViewListsEveryKey() throws IOException {
    database.psql(
        """
        create role clerk login;
        create table secret (id bigint);
        alter table secret enable row level security;
        create view secret_ids as select id from secret;
        grant select on account, secret, secret_ids to clerk;
        """,
        "");
    String url = database.url().replace("user=postgres", "user=clerk");
    String query = "--bloomery.filters.ids.guard.query=select id from ";
    assertThatThrownBy(() -> Shop.on(url).run(query + "secret"))
        .hasStackTraceContaining("row-level security hides rows");
    try (ConfigurableApplicationContext started = Shop.on(url).run(query + "secret_ids")) {
      Await.until(
          "it is loaded", () -> started.getBean("ids", LookupGuard.class).status().loaded());
    }
  }

  @Test
  void doesNotStartWhereHibernateConnectsEachTenant() {
    assertThatThrownBy(
            () ->
                Shop.on(database.url())
                    .initializers(
                        context ->
                            context
                                .getBeanFactory()
                                .registerSingleton(
                                    "tenants",
                                    new DataSourceBasedMultiTenantConnectionProviderImpl<>()))
                    .run())
        .hasStackTraceContaining("tables of all tenants");
  }
}
