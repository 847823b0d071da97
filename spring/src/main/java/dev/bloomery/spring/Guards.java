package dev.bloomery.spring;

import dev.bloomery.guard.LookupGuard;
import dev.bloomery.redis.RedisGenerations;
import dev.bloomery.spring.BloomeryProperties.Home;
import dev.bloomery.spring.BloomeryProperties.OnWriteFailure;
import dev.bloomery.spring.Declaration.GuardSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.SmartLifecycle;

/** Makes the declared guards, and has them kept from when every bean, and so the schema, exists. */
final class Guards implements SmartLifecycle, AutoCloseable {
  private final Map<String, KeptGuard<?>> byName = new LinkedHashMap<>();
  private final List<MissedWrites> ledgers = new ArrayList<>();
  private final BeanFactory beans;
  private volatile boolean running;

  Guards(Declarations declarations, RedisAccess redis, BeanFactory beans) {
    this.beans = beans;
    for (Declaration declared : declarations.guards()) {
      byName.put(declared.name, make(declared, declared.keys, redis));
    }
  }

  private <K> KeptGuard<K> make(Declaration declared, KeyType<K> type, RedisAccess redis) {
    LookupGuard<K> guard =
        declared.home == Home.REDIS
            ? inRedis(declared, type, redis)
            : declared.read("kind", () -> LookupGuard.create(type.keys(), declared.plan));
    return new KeptGuard<>(declared, type, guard);
  }

  private <K> LookupGuard<K> inRedis(Declaration declared, KeyType<K> type, RedisAccess redis) {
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
                        type.keys(),
                        declared.plan,
                        settings.grace(),
                        settings.timeout()));
    RedisAccess.tryAtStartUp(declared, shared::open);
    if (settings.given().onWriteFailure() == OnWriteFailure.FAIL) {
      return LookupGuard.over(shared);
    }
    MissedWrites ledger = new MissedWrites(declared, database(declared, "guard.on-write-failure"));
    ledgers.add(ledger);
    return LookupGuard.over(new LenientGenerations<>(shared, ledger));
  }

  private DataSource database(Declaration declared, String property) {
    DataSource database = beans.getBeanProvider(DataSource.class).getIfUnique();
    if (database == null) {
      throw declared.wrong(
          property, "it needs one DataSource", "Define one, or mark one of several as @Primary.");
    }
    return database;
  }

  private KeySource<?> sourceOf(KeptGuard<?> kept) {
    String query = kept.settings.given().query();
    if (query != null) {
      return new QueriedKeys(database(kept.declared, "guard.query"), query);
    }
    String name = Objects.requireNonNull(kept.settings.given().source());
    if (beans.containsBean(name) && beans.getBean(name) instanceof KeySource<?> source) {
      return source;
    }
    throw kept.declared.wrong(
        "guard.source",
        "there is no KeySource bean named '" + name + "'",
        "Define one, or set guard.query instead.");
  }

  KeptGuard<?> named(String name) {
    return Objects.requireNonNull(byName.get(name));
  }

  Collection<KeptGuard<?>> all() {
    return byName.values();
  }

  @Override
  public void start() {
    all().forEach(this::sourceOf);
    ledgers.forEach(MissedWrites::start);
    all().forEach(kept -> kept.start(sourceOf(kept)));
    running = true;
  }

  @Override
  public void stop() {
    running = false;
    all().forEach(KeptGuard::stop);
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** Requests are still served after {@link #stop}, and their writes may need a ledger. */
  @Override
  public void close() {
    ledgers.forEach(MissedWrites::close);
  }
}
