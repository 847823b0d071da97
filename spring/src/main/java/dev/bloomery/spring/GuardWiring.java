package dev.bloomery.spring;

import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isCurrentTransactionReadOnly;

import dev.bloomery.guard.LookupGuard.Confirmer;
import dev.bloomery.spring.internal.config.BloomeryProperties.Guard;
import dev.bloomery.spring.internal.config.Declaration;
import dev.bloomery.spring.internal.config.SetupException;
import dev.bloomery.spring.internal.jdbc.ConfirmingQuery;
import dev.bloomery.spring.internal.jdbc.GuardDatabase;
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

  private final ManagedGuard<K> managed;
  private final Declaration declared;
  private final Guard given;
  private final BeanFactory beans;
  private volatile @Nullable GuardDatabase database;

  GuardWiring(ManagedGuard<K> managed, BeanFactory beans) {
    this.managed = managed;
    this.declared = managed.declared;
    this.given = managed.settings.given();
    this.beans = beans;
    managed.guard.passWhen(this::isExempt);
  }

  /** Sets the guard up, and returns the source for its rebuilds. */
  KeySource<?> connect() {
    KeySource<?> source = source();
    String bean = given.confirmer();
    if (bean != null) {
      confirmWith(bean(Confirmer.class, bean, "confirmer", "confirm-query"));
    } else if (given.query() != null || given.confirmQuery() != null) {
      source = confirmBySql(source);
    }
    watchRouting();
    if (!given.confirm()) {
      managed.guard.trustFilter();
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
    return (inTransaction && !(isCurrentTransactionReadOnly() && managed.guard.trustsFilter()))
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
      GuardDatabase scanned = database("guard.query");
      return keys -> scanned.scan(query, !given.confirm(), keys);
    }
    return bean(KeySource.class, Objects.requireNonNull(given.source()), "source", "query");
  }

  /** Returns the bean that a property names, whose alternative is another property. */
  @SuppressWarnings("unchecked") // Lookups pass if its keys differ.
  private <T> T bean(Class<? super T> type, String name, String property, String alternative) {
    Object found = beans.containsBean(name) ? beans.getBean(name) : null;
    if (found != null && type.isInstance(found)) {
      return (T) found;
    }
    throw declared.wrong(
        "guard." + property,
        "there is no " + ClassUtils.getShortName(type) + " bean named '" + name + "'",
        "Define one, or set guard." + alternative + " instead.");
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
    return keys -> {
      query.check();
      source.forEachKey(keys::accept);
    };
  }

  /** A value that is no key stays as it is. It matches none, and so lets its batch pass. */
  private void confirmWith(Confirmer<K> confirmer) {
    managed.guard.confirmWith(
        keys -> confirmer.existing(keys).stream().map(this::asKey).toList(),
        managed.settings.confirmEvery(),
        managed.settings.confirmTimeout());
  }

  private @Nullable Object asKey(@Nullable Object value) {
    K key = managed.type.tryConvert(value);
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
