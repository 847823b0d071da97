package dev.bloomery.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.guard.LookupGuard.Confirmer;
import dev.bloomery.spring.internal.jdbc.GuardDatabase;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Guards with the default settings, where the kind of database does not matter. */
class ConfirmingTest extends Fixture {
  private static final String PATIENT = IDS + "ids.guard.confirm-timeout=1min ";

  @Test
  void skipsALookupOfSeveralKeysOnlyIfAllAreAbsent() {
    Items items = loaded(start(PATIENT, Items.class)).getBean(Items.class);
    assertThat(items.findAll(List.of(7L, 8L))).isEmpty();
    assertThat(items.queries()).isZero();
    assertThat(items.findAll(List.of(7L, 1L))).containsExactly(1L);
    sql.execute("insert into item (id) values (8)");
    assertThat(items.findAll(Set.of(7L, 8L))).containsExactly(8L);
  }

  @Test
  void passesInsideAnyTransactionWithoutWaiting() {
    ApplicationContext context = loaded(start(PATIENT, Items.class));
    Items items = context.getBean(Items.class);
    transaction.executeWithoutResult(
        status -> {
          sql.execute("insert into item (id) values (7)");
          assertThat(items.find(7)).isPresent();
        });
    transaction.setReadOnly(true);
    transaction.executeWithoutResult(status -> assertThat(items.find(8)).isEmpty());
    assertThat(guard(context).stats().unconfirmed()).isEqualTo(2);
    assertThat(guard(context).stats().confirmingQueries()).isZero();
  }

  @Test
  void takesMarkedWritesAsHintsThatNeverFail() {
    ApplicationContext context = loaded(start(PATIENT, Items.class));
    Items items = context.getBean(Items.class);
    items.insert(7L);
    assertThat(items.find(7)).isPresent();
    assertThat(items.find(items.generate(() -> {}))).isPresent();
    assertThat(guard(context).stats().confirmingQueries()).isZero();
    Runnable failing =
        () -> {
          throw new ArithmeticException("after the insert");
        };
    transaction.executeWithoutResult(
        status -> assertThatThrownBy(() -> items.generate(failing)).hasMessage("after the insert"));
    assertThat(sql.queryForList("select id from item")).hasSize(5);
  }

  @Test
  void confirmsThroughABean() {
    KeySource<Long> all = keys -> keys.accept(1L);
    Confirmer<Long> stored = keys -> keys.contains(2L) ? List.of(2) : List.of();
    ApplicationContext context =
        start(
            PATIENT + "ids.guard.query= ids.guard.source=all ids.guard.confirmer=stored",
            beans -> {
              beans.registerBean("all", KeySource.class, () -> all);
              beans.registerBean("stored", Confirmer.class, () -> stored);
            },
            Items.class);
    Items items = loaded(context).getBean(Items.class);
    assertThat(items.find(2)).isPresent();
    assertThat(items.find(3)).isEmpty();
    assertThat(guard(context).stats().passed()).isOne();
    assertThat(guard(context).stats().rejected()).isOne();
  }

  @Test
  void passesOnAnotherTargetOfARoutingDataSource() {
    DataSource tenant = new DriverManagerDataSource("jdbc:h2:mem:tenant;DB_CLOSE_DELAY=-1");
    new JdbcTemplate(tenant).execute("create table item as select 7 id");
    ThreadLocal<String> current = new InheritableThreadLocal<>();
    AbstractRoutingDataSource router =
        new AbstractRoutingDataSource() {
          @Override
          protected Object determineCurrentLookupKey() {
            return current.get();
          }
        };
    router.setTargetDataSources(Map.of("other", tenant));
    router.afterPropertiesSet();
    assertThatThrownBy(() -> startOn(router)).hasStackTraceContaining("default target");

    router.setDefaultTargetDataSource(database);
    router.afterPropertiesSet();
    Items items = loaded(startOn(new LazyConnectionDataSourceProxy(router))).getBean(Items.class);
    assertThat(items.find(7)).isEmpty();
    assertThat(items.queries()).isZero();
    current.set("other");
    assertThat(items.find(7)).isPresent();
    new JdbcTemplate(tenant).execute("shutdown");
  }

  private ApplicationContext startOn(DataSource source) {
    return start(
        PATIENT,
        beans -> {
          beans.registerBean(DataSource.class, () -> source);
          beans.registerBean(JdbcTemplate.class, () -> new JdbcTemplate(source));
        },
        Items.class);
  }

  static class CaseBlind {
    @GuardedLookup("emails")
    public boolean existsByEmailIgnoreCase(String email) {
      return true;
    }
  }

  @Test
  void refusesAnExactGuardOnALookupThatIgnoresCase() {
    String exact = "emails.equality=exact emails.guard.query=select~email~from~item";
    assertThatThrownBy(() -> start(exact, CaseBlind.class))
        .hasStackTraceContaining("Set its equality to folded");
  }

  @Test
  void scansADatabaseThatLocksAtSerializableIfItTrustsTheFilter() throws Exception {
    List<Integer> levels = new ArrayList<>();
    DataSource locking = asSqlServer(DataSource.class, database, levels);
    try (GuardDatabase scanned = new GuardDatabase(kept(start(IDS)).declared, locking)) {
      scanned.scan("select id from item", true, key -> {});
      scanned.scan("select id from item", false, key -> {});
    }
    assertThat(levels)
        .containsExactly(
            Connection.TRANSACTION_SERIALIZABLE, Connection.TRANSACTION_READ_COMMITTED);
  }

  /** Gives H2 another name, and notes the isolation level of each statement. */
  private static <T> T asSqlServer(Class<T> type, Object real, List<Integer> levels) {
    ProxyFactory proxy = new ProxyFactory(new Class<?>[] {type});
    proxy.setTarget(real);
    proxy.addAdvice(
        (MethodInterceptor)
            call ->
                switch (call.getMethod().getName()) {
                  case "getConnection" -> asSqlServer(Connection.class, call.proceed(), levels);
                  case "getMetaData" -> asSqlServer(DatabaseMetaData.class, call.proceed(), levels);
                  case "getDatabaseProductName" -> "Microsoft SQL Server";
                  case "createStatement" -> {
                    levels.add(((Connection) real).getTransactionIsolation());
                    yield call.proceed();
                  }
                  default -> call.proceed();
                });
    return type.cast(proxy.getProxy());
  }
}
