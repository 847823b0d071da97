package dev.bloomery.spring;

import dev.bloomery.Keys;
import dev.bloomery.guard.LookupGuard;
import dev.bloomery.redis.RedisGenerations;
import dev.bloomery.spring.internal.config.BloomeryProperties.Home;
import dev.bloomery.spring.internal.config.Declaration;
import dev.bloomery.spring.internal.config.Declaration.GuardSettings;
import dev.bloomery.spring.internal.config.Declarations;
import dev.bloomery.spring.internal.config.KeyConverter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.transaction.ConfigurableTransactionManager;

/** Creates the declared guards, and starts them once every bean, and so the schema, exists. */
final class Guards implements SmartLifecycle, AutoCloseable {
  private final Map<String, ManagedGuard<?>> byName = new LinkedHashMap<>();
  private final Map<ManagedGuard<?>, GuardWiring<?>> wirings = new LinkedHashMap<>();
  private final BeanFactory beans;
  private volatile boolean running;

  Guards(Declarations declarations, RedisAccess redis, BeanFactory beans) {
    this.beans = beans;
    for (Declaration declared : declarations.guards()) {
      byName.put(declared.name, make(declared, declared.keys, redis));
    }
  }

  private <K> ManagedGuard<K> make(Declaration declared, KeyConverter<K> type, RedisAccess redis) {
    Keys<K> keys = ignoringPadding(type);
    LookupGuard<K> guard =
        declared.home == Home.REDIS
            ? inRedis(declared, keys, redis)
            : declared.read("kind", () -> LookupGuard.create(keys, declared.plan));
    ManagedGuard<K> managed = new ManagedGuard<>(declared, type, guard);
    wirings.put(managed, new GuardWiring<>(managed, beans));
    return managed;
  }

  /** A CHAR(n) column lists its keys padded with spaces, and finds them with or without. */
  private static <K> Keys<K> ignoringPadding(KeyConverter<K> type) {
    return type.isExactText()
        ? Keys.STRING.from(key -> ((String) key).stripTrailing())
        : type.keys();
  }

  private <K> LookupGuard<K> inRedis(Declaration declared, Keys<K> keys, RedisAccess redis) {
    GuardSettings settings = Objects.requireNonNull(declared.guard);
    RedisGenerations<K> shared =
        declared.read(
            "redis-name",
            () ->
                redis
                    .filtersFor(declared)
                    .retryingFor(settings.writeTimeout())
                    .generations(
                        declared.redisName(),
                        keys,
                        declared.plan,
                        settings.grace(),
                        settings.timeout()));
    RedisAccess.tryAtStartUp(declared, shared::open);
    return LookupGuard.over(shared);
  }

  ManagedGuard<?> named(String name) {
    return Objects.requireNonNull(byName.get(name));
  }

  Collection<ManagedGuard<?>> all() {
    return byName.values();
  }

  @Override
  public void start() {
    if (all().stream().anyMatch(ManagedGuard::reliesOnWrites)) {
      beans.getBeanProvider(ConfigurableTransactionManager.class).forEach(Guards::checkTickets);
    }
    // No guard starts unless all can.
    Map<ManagedGuard<?>, KeySource<?>> sources = new LinkedHashMap<>();
    wirings.forEach((managed, wiring) -> sources.put(managed, wiring.connect()));
    sources.forEach(ManagedGuard::start);
    running = true;
  }

  private static void checkTickets(ConfigurableTransactionManager manager) {
    if (manager.getTransactionExecutionListeners().stream()
        .noneMatch(TransactionTicket.LastCheck.class::isInstance)) {
      manager.addListener(new TransactionTicket.LastCheck());
    }
  }

  @Override
  public void stop() {
    running = false;
    all().forEach(ManagedGuard::stop);
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** Requests are still served after {@link #stop}, and their misses need the database. */
  @Override
  public void close() {
    wirings.values().forEach(GuardWiring::close);
  }
}
