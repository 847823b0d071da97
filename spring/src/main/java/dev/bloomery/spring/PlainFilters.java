package dev.bloomery.spring;

import dev.bloomery.Ability;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterLock;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.bloom.MappedBloomFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.Filters;
import dev.bloomery.redis.RedisCountingFilter;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisFilters;
import dev.bloomery.spring.BloomeryProperties.Home;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.apache.commons.logging.LogFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** Opens the filters that are not guards, and closes their files at shutdown. */
final class PlainFilters implements AutoCloseable {
  private final RedisAccess redis;
  private final Queue<Closeable> files = new ConcurrentLinkedQueue<>();

  PlainFilters(RedisAccess redis) {
    this.redis = redis;
  }

  /** Returns a class that the filter will have, without opening it. */
  static Class<?> classOf(Declaration declared) {
    return declared.home == Home.REDIS
        ? standIn(declared, Object::new).getClass()
        : declared.heapClass;
  }

  Object open(Declaration declared) {
    return switch (declared.home) {
      case HEAP -> Filters.create(declared.keys.keys(), declared.plan);
      case FILE -> inFile(declared);
      case REDIS -> inRedis(declared);
    };
  }

  private NativeFilter<?> inFile(Declaration declared) {
    try {
      NativeFilter<?> filter = openFile(declared, declared.keys.keys());
      checkStored(declared, Filters.planOf(filter));
      return filter;
    } catch (IOException failure) {
      throw declared.wrong(
          "path",
          "cannot open " + declared.path() + " (" + failure + ")",
          "Name a file of this kind and these keys that no other process writes.");
    }
  }

  private static void checkStored(Declaration declared, FilterPlan stored) {
    FilterPlan wanted = declared.plan;
    boolean sameSize =
        stored.capacity() == wanted.capacity()
            && stored.rate() == wanted.rate()
            && stored.window().equals(wanted.window());
    boolean sizedByItsKeys = !wanted.can(Ability.ADD) || wanted.variant().can(Ability.GROW);
    boolean tooLoose = declared.statesRate() && stored.rate() > wanted.rate();
    // The layouts of a Bloom filter make the same promises, and the variants of other kinds do not.
    boolean sameKind =
        wanted.kind() == FilterKind.BLOOM
            ? stored.kind() == FilterKind.BLOOM
            : stored.variant().equals(wanted.variant());
    if (!sameKind || tooLoose || !(sameSize || sizedByItsKeys)) {
      throw declared.wrong(
          "path",
          declared.path() + " holds a " + stored + ", and the properties ask for a " + wanted,
          "Make the properties match it, or name another file.");
    }
  }

  private <K> NativeFilter<K> openFile(Declaration declared, Keys<K> keys) throws IOException {
    Path path = declared.path();
    FilterPlan plan = declared.plan;
    if (!plan.can(Ability.ADD)) {
      return Filters.load(path, keys);
    }
    if (plan.can(Ability.PACK)) {
      MappedBloomFilter<K> mapped =
          Files.exists(path)
              ? MappedBloomFilter.open(path, keys)
              : MappedBloomFilter.create(path, keys, plan.bloomPlan().orElseThrow(), Map.of());
      files.add(mapped);
      return mapped;
    }
    FilterLock lock = FilterLock.acquire(path, Duration.ZERO);
    try {
      NativeFilter<K> filter =
          Files.exists(path) ? Filters.load(path, keys) : Filters.create(keys, plan);
      Path unsaved = markUnsaved(declared);
      files.add(
          () -> {
            lock.save(filter);
            Files.deleteIfExists(unsaved);
          });
      return filter;
    } finally {
      files.add(lock);
    }
  }

  /** Leaves a file beside a filter that is saved only at shutdown, by which a crash is noticed. */
  private static Path markUnsaved(Declaration declared) throws IOException {
    Path mark = Path.of(declared.path() + ".unsaved");
    if (Files.exists(mark) && !declared.toleratesLoss()) {
      throw declared.wrong(
          "path",
          declared.path() + " was not saved when it was last used, and lacks the keys of that run",
          "Build it again, or accept the loss, and then delete %s. To go on after every crash, set"
                  .formatted(mark)
              + " tolerate-loss. A bloom filter loses nothing in a crash of the process.");
    }
    return Files.write(mark, new byte[0]);
  }

  private Object inRedis(Declaration declared) {
    RedisFilters strict = redis.filtersFor(declared);
    RedisFilters filters = declared.toleratesLoss() ? strict.toleratingRollback() : strict;
    SingletonSupplier<RedisFilter<?>> filter =
        SingletonSupplier.of(
            () ->
                filters.openOrCreate(
                    declared.redisName(), declared.keys.keys(), declared.plan, new Metadata()));
    RedisAccess.tryAtStartUp(declared, filter::obtain);
    return standIn(declared, filter);
  }

  /** Returns an object with a Redis filter's interfaces, which can exist while Redis is down. */
  private static Object standIn(Declaration declared, Supplier<?> filter) {
    Class<?> handle =
        declared.plan.can(Ability.REMOVE) ? RedisCountingFilter.class : RedisFilter.class;
    Class<?>[] abilities =
        Arrays.stream(ClassUtils.getAllInterfacesForClass(handle))
            .filter(type -> type != AutoCloseable.class)
            .toArray(Class<?>[]::new);
    InvocationHandler forward =
        (proxy, method, arguments) ->
            AopUtils.invokeJoinpointUsingReflection(
                method.getDeclaringClass() == Object.class ? declared : filter.get(),
                method,
                AopUtils.isEqualsMethod(method) && arguments[0] == proxy
                    ? new Object[] {declared}
                    : arguments);
    return Proxy.newProxyInstance(handle.getClassLoader(), abilities, forward);
  }

  @Override
  public void close() {
    for (Closeable file : files) {
      try {
        file.close();
      } catch (IOException failure) {
        LogFactory.getLog(PlainFilters.class).error("A filter's file was not saved", failure);
      }
    }
  }
}
