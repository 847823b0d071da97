package dev.bloomery.spring;

import dev.bloomery.Ability;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.bitmap.KeyedBitmap;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.LongBloomFilter;
import dev.bloomery.bloom.MappedBloomFilter;
import dev.bloomery.bloom.ScalableBloomFilter;
import dev.bloomery.bloom.WindowFilter;
import dev.bloomery.counting.CountingBloomFilter;
import dev.bloomery.counting.DLeftFilter;
import dev.bloomery.counting.DynamicCountFilter;
import dev.bloomery.counting.MinimalIncreaseFilter;
import dev.bloomery.counting.SpectralBloomFilter;
import dev.bloomery.cuckoo.CuckooFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.Filters;
import dev.bloomery.fuse.FuseFilter;
import dev.bloomery.growing.GrowingFilter;
import dev.bloomery.internal.home.FileHome;
import dev.bloomery.internal.home.FilterHome;
import dev.bloomery.internal.home.FilterHome.Access;
import dev.bloomery.internal.home.FilterHome.Update;
import dev.bloomery.internal.home.Requirement;
import dev.bloomery.internal.spelling.Span;
import dev.bloomery.redis.RedisCountingFilter;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisFilters;
import dev.bloomery.ribbon.RibbonFilter;
import dev.bloomery.spring.internal.config.BloomeryProperties.Home;
import dev.bloomery.spring.internal.config.Declaration;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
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
    if (declared.home == Home.REDIS) {
      return standIn(declared, Object::new).getClass();
    }
    return switch (declared.plan.kind()) {
      case BLOOM, PACKED ->
          declared.home == Home.FILE
              ? MappedBloomFilter.class
              : declared.keys.keys().equals(Keys.LONG) ? LongBloomFilter.class : BloomFilter.class;
      case SCALABLE -> ScalableBloomFilter.class;
      case GROWING -> GrowingFilter.class;
      case WINDOW -> WindowFilter.class;
      case COUNTING -> CountingBloomFilter.class;
      case SPECTRAL ->
          declared.plan.can(Ability.REMOVE)
              ? SpectralBloomFilter.class
              : MinimalIncreaseFilter.class;
      case DYNAMIC_COUNT -> DynamicCountFilter.class;
      case D_LEFT -> DLeftFilter.class;
      case CUCKOO -> CuckooFilter.class;
      case FUSE -> FuseFilter.class;
      case RIBBON -> RibbonFilter.class;
      case BITMAP -> KeyedBitmap.class;
    };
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
      return openFile(declared, declared.keys.keys());
    } catch (IOException failure) {
      throw declared.wrong(
          "path",
          "cannot open " + declared.path() + " (" + failure + ")",
          "Name a file of this kind and these keys that no other process writes.");
    }
  }

  private static void checkStored(Declaration declared, NativeFilter<?> filter) {
    FilterPlan wanted = declared.plan;
    FilterPlan stored = Filters.planOf(filter);
    boolean sizedByItsKeys = !wanted.can(Ability.ADD) || wanted.variant().can(Ability.GROW);
    Requirement required =
        new Requirement(
            wanted.can(Ability.FORGET) ? Span.of(wanted) : null,
            sizedByItsKeys ? null : wanted.capacity(),
            sizedByItsKeys && !declared.statesRate() ? null : wanted.rate());
    // The layouts of a Bloom filter make the same promises, and the variants of other kinds do not.
    boolean sameKind =
        wanted.kind() == FilterKind.BLOOM
            ? stored.kind() == FilterKind.BLOOM
            : stored.variant().equals(wanted.variant());
    if (!sameKind || required.unmetBy(stored, 1).isPresent()) {
      throw declared.wrong(
          "path",
          declared.path() + " holds a " + stored + ", and the properties ask for a " + wanted,
          "Make the properties match it, or name another file.");
    }
  }

  private <K> NativeFilter<K> openFile(Declaration declared, Keys<K> keys) throws IOException {
    boolean changes = declared.plan.can(Ability.ADD);
    // A Bloom filter of any size is mapped, so that it outlives a crash of the process.
    FilterHome home = new FileHome(declared.path(), Duration.ZERO, changes ? 0 : Long.MAX_VALUE);
    try {
      Update<K> update = changes ? home.update(keys, declared.plan) : null;
      NativeFilter<K> filter = update == null ? home.read(keys, Access.READ) : update.filter();
      checkStored(declared, filter);
      if (update != null && !update.inPlace()) {
        Path unsaved = markUnsaved(declared);
        files.add(
            () -> {
              update.commit();
              Files.deleteIfExists(unsaved);
            });
      }
      return filter;
    } finally {
      files.add(home);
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
