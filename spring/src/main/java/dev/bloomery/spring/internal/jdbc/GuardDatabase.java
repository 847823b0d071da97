package dev.bloomery.spring.internal.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomery.spring.internal.config.Declaration;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The database that one guard reads: the application's, or the target that a routing data source
 * has at start-up.
 *
 * <p>Beside a Hikari pool the guard has connections of its own, with the same settings, so neither
 * can starve the other. From any other source it borrows one for each query.
 */
public final class GuardDatabase implements AutoCloseable {
  private static final int PAGE_ROWS = 10_000;
  private static final boolean HAS_SPRING_JDBC =
      isPresent("org.springframework.jdbc.datasource.DelegatingDataSource");
  private static final boolean HAS_HIKARI = isPresent("com.zaxxer.hikari.HikariDataSource");

  private final DataSource application;
  private final DataSource target;
  private final DataSource connections;

  public GuardDatabase(Declaration declared, DataSource application) {
    this.application = application;
    try {
      this.target = currentTarget();
    } catch (SQLException | RuntimeException failure) {
      throw declared.wrong(
          "guard.query",
          "the routing DataSource has no target at start-up (" + failure.getMessage() + ")",
          "Give it a default target. Lookups on its other targets will pass.");
    }
    DataSource pool = HAS_SPRING_JDBC ? SpringJdbc.withoutProxies(target) : target;
    this.connections = HAS_HIKARI && Hikari.isPool(pool) ? Hikari.copy(pool, declared) : target;
  }

  private static boolean isPresent(String className) {
    return ClassUtils.isPresent(className, GuardDatabase.class.getClassLoader());
  }

  /** The connection is not marked read-only, which is how data sources pick a replica. */
  Connection connect() throws SQLException {
    return connections.getConnection();
  }

  /**
   * Gives the first column of a query, which is read a page at a time.
   *
   * @param mustBeWhole whether a key that the scan misses would stay hidden
   */
  public void scan(String query, boolean mustBeWhole, Consumer<Object> keys) throws SQLException {
    try (Connection connection = connect()) {
      boolean autoCommit = connection.getAutoCommit();
      int isolation = connection.getTransactionIsolation();
      if (mustBeWhole) {
        connection.setTransactionIsolation(
            Math.max(isolation, Dialect.of(connection).isolationOfWholeScan()));
      }
      // Outside a transaction, PostgreSQL's driver fetches all rows at once.
      connection.setAutoCommit(false);
      try (Statement statement = connection.createStatement()) {
        statement.setFetchSize(fetchSize(connection));
        ResultSet rows = statement.executeQuery(query);
        while (rows.next()) {
          keys.accept(rows.getObject(1));
        }
      } finally {
        connection.rollback();
        connection.setAutoCommit(autoCommit);
        connection.setTransactionIsolation(isolation);
      }
    }
  }

  /** MySQL's driver reads all rows into memory for any size but this one, which others refuse. */
  private static int fetchSize(Connection connection) throws SQLException {
    return connection.getMetaData().getDriverName().startsWith("MySQL Connector")
        ? Integer.MIN_VALUE
        : PAGE_ROWS;
  }

  /** Returns whether Spring has bound a connection to this thread. */
  public boolean isHeldByCaller() {
    return TransactionSynchronizationManager.hasResource(application);
  }

  /** Returns whether this thread's queries would go to another database than the guard's. */
  public boolean isRoutedElsewhere() {
    try {
      return !target.equals(application) && !currentTarget().equals(target);
    } catch (SQLException | RuntimeException noTarget) {
      return true;
    }
  }

  private DataSource currentTarget() throws SQLException {
    return HAS_SPRING_JDBC ? SpringJdbc.route(application) : application;
  }

  @Override
  public void close() {
    if (!connections.equals(target)) {
      Hikari.close(connections);
    }
  }

  /** Apart from the rest, which loads without spring-jdbc. */
  private static final class SpringJdbc {
    private static final Method TARGET =
        Objects.requireNonNull(
            ReflectionUtils.findMethod(
                AbstractRoutingDataSource.class, "determineTargetDataSource"));

    static {
      ReflectionUtils.makeAccessible(TARGET);
    }

    static DataSource route(DataSource source) throws SQLException {
      if (!source.isWrapperFor(AbstractRoutingDataSource.class)) {
        return source;
      }
      Object router = source.unwrap(AbstractRoutingDataSource.class);
      return route(
          (DataSource) Objects.requireNonNull(ReflectionUtils.invokeMethod(TARGET, router)));
    }

    /** Takes off the wrappers that are known to change nothing about a connection. */
    static DataSource withoutProxies(DataSource source) {
      Class<?> type = source.getClass();
      return type == LazyConnectionDataSourceProxy.class
              || type == TransactionAwareDataSourceProxy.class
          ? withoutProxies(
              Objects.requireNonNull(((DelegatingDataSource) source).getTargetDataSource()))
          : source;
    }
  }

  /** Apart from the rest, which loads without Hikari. */
  private static final class Hikari {
    /** A subclass may connect in ways that its settings do not show. */
    static boolean isPool(DataSource source) {
      return source.getClass() == HikariDataSource.class;
    }

    /** One connection stays open to confirm misses, and a second is there during a rebuild. */
    static DataSource copy(DataSource pool, Declaration declared) {
      HikariDataSource own = new HikariDataSource();
      ((HikariDataSource) pool).copyStateTo(own);
      own.setPoolName("bloomery-" + declared.name);
      own.setMinimumIdle(1);
      own.setMaximumPoolSize(2);
      own.setIdleTimeout(TimeUnit.SECONDS.toMillis(10));
      own.setLeakDetectionThreshold(0);
      own.setRegisterMbeans(false);
      own.setAutoCommit(true);
      return own;
    }

    static void close(DataSource pool) {
      ((HikariDataSource) pool).close();
    }
  }
}
