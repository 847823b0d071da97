package dev.bloomery.spring;

import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isCurrentTransactionReadOnly;

import dev.bloomery.guard.LookupGuard.Confirmer;
import dev.bloomery.spring.BloomeryProperties.Guard;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Connects a guard to what lists its keys, confirms its misses and exempts its lookups. */
final class GuardWiring<K> implements AutoCloseable {
  private static final Log LOG = LogFactory.getLog(GuardWiring.class);
  private static final String TENANT_CONNECTIONS =
      "org.hibernate.engine.jdbc.connections.spi.MultiTenantConnectionProvider";

  private final ManagedGuard<K> kept;
  private final Declaration declared;
  private final Guard given;
  private final BeanFactory beans;
  private volatile @Nullable GuardDatabase database;

  GuardWiring(ManagedGuard<K> kept, BeanFactory beans) {
    this.kept = kept;
    this.declared = kept.declared;
    this.given = kept.settings.given();
    this.beans = beans;
    kept.guard.passWhen(this::isExempt);
  }

  /** Sets the guard up, and returns the source for its rebuilds. */
  KeySource<?> connect() {
    KeySource<?> source = source();
    String bean = given.confirmer();
    if (bean != null) {
      confirmWith(confirmerBean(bean));
    } else if (given.query() != null || given.confirmQuery() != null) {
      source = confirmBySql(source);
    }
    watchRouting();
    if (!given.confirm()) {
      kept.guard.trustFilter();
    }
    return source;
  }

  /**
   * A transaction may have rows that no other connection sees. Even one that only reads holds a
   * connection, which it must not keep from others while it waits for a batch.
   */
  private boolean isExempt() {
    GuardDatabase known = database;
    boolean inTransaction =
        isActualTransactionActive() || (known != null && known.isHeldByCaller());
    return (inTransaction && !(isCurrentTransactionReadOnly() && kept.guard.trustsFilter()))
        || (known != null && known.isRoutedElsewhere());
  }

  /** Beans that stand in for the guard's SQL are likely to use the same data source. */
  private void watchRouting() {
    try {
      database("guard.source");
    } catch (SetupException none) {
      // With no data source, or none to default to, the beans must choose their own.
    }
  }

  private KeySource<?> source() {
    String query = given.query();
    if (query != null) {
      return new QueriedKeys(database("guard.query"), query, !given.confirm());
    }
    String name = Objects.requireNonNull(given.source());
    if (beans.containsBean(name) && beans.getBean(name) instanceof KeySource<?> source) {
      return source;
    }
    throw declared.wrong(
        "guard.source",
        "there is no KeySource bean named '" + name + "'",
        "Define one, or set guard.query instead.");
  }

  @SuppressWarnings("unchecked") // One of other keys fails, and then lookups pass.
  private Confirmer<K> confirmerBean(String name) {
    if (beans.containsBean(name) && beans.getBean(name) instanceof Confirmer<?> confirmer) {
      return (Confirmer<K>) confirmer;
    }
    throw declared.wrong(
        "guard.confirmer",
        "there is no LookupGuard.Confirmer bean named '" + name + "'",
        "Define one, or set guard.confirm-query instead.");
  }

  /** Returns the source with a check before each scan, since schemas and policies change. */
  private KeySource<?> confirmBySql(KeySource<?> source) {
    ConfirmingQuery<K> query = new ConfirmingQuery<>(declared, database("guard.confirm-query"));
    confirmWith(query);
    refuseTenantConnections();
    try {
      query.check();
    } catch (SQLException notYet) {
      LOG.warn(
          "Guard '" + declared.name + "' passes every lookup until its query works: " + notYet);
    }
    return checking(query, source);
  }

  private static <T> KeySource<T> checking(ConfirmingQuery<?> query, KeySource<T> source) {
    return keys -> {
      query.check();
      source.forEachKey(keys);
    };
  }

  /** A value that is no key stays as it is. It matches none, and so lets its batch pass. */
  private void confirmWith(Confirmer<K> confirmer) {
    kept.guard.confirmWith(
        keys -> confirmer.existing(keys).stream().map(this::asKey).toList(),
        kept.settings.confirmEvery(),
        kept.settings.confirmTimeout());
  }

  private @Nullable Object asKey(@Nullable Object value) {
    K key = kept.type.tryConvert(value);
    return key == null ? value : key;
  }

  private void refuseTenantConnections() {
    ClassLoader loader = GuardWiring.class.getClassLoader();
    boolean hasProvider =
        beans
                .getBean(Environment.class)
                .containsProperty(
                    "spring.jpa.properties.hibernate.multi_tenant_connection_provider")
            || (ClassUtils.isPresent(TENANT_CONNECTIONS, loader)
                && beans
                    .getBeanProvider(ClassUtils.resolveClassName(TENANT_CONNECTIONS, loader))
                    .stream()
                    .findAny()
                    .isPresent());
    if (hasProvider && given.confirmQuery() == null) {
      throw declared.wrong(
          "guard.confirm-query",
          "Hibernate connects each tenant to tables of its own, and the guard would see only one",
          "Set it to SQL that looks in the tables of all tenants, or set guard.confirmer.");
    }
  }

  private GuardDatabase database(String property) {
    GuardDatabase known = database;
    if (known == null) {
      DataSource application = beans.getBeanProvider(DataSource.class).getIfUnique();
      if (application == null) {
        throw declared.wrong(
            property, "it needs one DataSource", "Define one, or mark one of several as @Primary.");
      }
      known = new GuardDatabase(declared, application);
      database = known;
    }
    return known;
  }

  @Override
  public void close() {
    GuardDatabase known = database;
    if (known != null) {
      known.close();
    }
  }
}
