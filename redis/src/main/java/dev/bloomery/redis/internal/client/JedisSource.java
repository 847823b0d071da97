package dev.bloomery.redis.internal.client;

import dev.bloomery.redis.internal.wire.Failures;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.commands.KeyBinaryCommands;
import redis.clients.jedis.commands.PipelineBinaryCommands;

/** Where pipelines come from: the part of {@link JedisTransport} that differs between clients. */
interface JedisSource {
  /** Lends a pipeline, and then sends what was put into it. */
  void pipeline(Consumer<PipelineBinaryCommands> filler);

  /** Returns a lender of plain commands for each node. */
  List<Consumer<Consumer<KeyBinaryCommands>>> nodes();

  /**
   * Any {@link UnifiedJedis}. Two of its methods are reached by reflection, because their types or
   * their classes differ from one version of Jedis to the next.
   */
  final class Unified implements JedisSource {
    private final UnifiedJedis client;
    private final Method pipelined;
    private final @Nullable Method clusterNodes;

    Unified(UnifiedJedis client) {
      this.client = client;
      this.pipelined = Objects.requireNonNull(method(UnifiedJedis.class, "pipelined"));
      this.clusterNodes = method(client.getClass(), "getClusterNodes");
    }

    boolean isCluster() {
      return clusterNodes != null;
    }

    List<ConnectionPool> nodePools() {
      return clusterNodes == null
          ? List.of()
          : ((Map<?, ?>) call(clusterNodes))
              .values().stream().map(ConnectionPool.class::cast).toList();
    }

    @Override
    public void pipeline(Consumer<PipelineBinaryCommands> filler) {
      Object pipeline = call(pipelined);
      try {
        fill(pipeline, filler);
      } catch (RuntimeException failure) {
        releaseIfBroken(pipeline, failure);
        throw failure;
      }
    }

    /** Jedis 5.0 keeps a failed pipeline's connection out of its pool for good. */
    private static void releaseIfBroken(Object pipeline, RuntimeException failure) {
      if (!(pipeline instanceof Pipeline)) {
        return;
      }
      try {
        Field field = Pipeline.class.getDeclaredField("connection");
        field.setAccessible(true);
        // A broken connection is never lent again, so closing it twice harms no one.
        if (field.get(pipeline) instanceof Connection connection && connection.isBroken()) {
          connection.close();
        }
      } catch (ReflectiveOperationException | RuntimeException unreleased) {
        failure.addSuppressed(unreleased);
      }
    }

    @Override
    public List<Consumer<Consumer<KeyBinaryCommands>>> nodes() {
      if (!isCluster()) {
        return List.of(user -> user.accept(client));
      }
      return nodePools().stream()
          .flatMap(
              pool -> new Loans<>(() -> new Jedis(pool.getResource()), own -> own).nodes().stream())
          .toList();
    }

    private static @Nullable Method method(Class<?> type, String name) {
      try {
        return type.getMethod(name);
      } catch (NoSuchMethodException absent) {
        return null;
      }
    }

    private Object call(Method method) {
      try {
        return method.invoke(client);
      } catch (InvocationTargetException thrown) {
        throw thrown.getCause() instanceof RuntimeException failure
            ? failure
            : Failures.ofClient(thrown);
      } catch (IllegalAccessException hidden) {
        throw Failures.ofClient(hidden);
      }
    }
  }

  /** Plain connections that are borrowed for one round trip each. */
  record Loans<C extends AutoCloseable>(
      Supplier<? extends C> lender, Function<? super C, Jedis> connectionOf)
      implements JedisSource {

    @Override
    public void pipeline(Consumer<PipelineBinaryCommands> filler) {
      borrow(jedis -> fill(jedis.pipelined(), filler));
    }

    @Override
    public List<Consumer<Consumer<KeyBinaryCommands>>> nodes() {
      return List.of(user -> borrow(user::accept));
    }

    private void borrow(Consumer<Jedis> user) {
      C loan = lender.get();
      closeAfter(loan, () -> user.accept(connectionOf.apply(loan)));
    }
  }

  private static void fill(Object pipeline, Consumer<PipelineBinaryCommands> filler) {
    closeAfter((AutoCloseable) pipeline, () -> filler.accept((PipelineBinaryCommands) pipeline));
  }

  private static void closeAfter(AutoCloseable resource, Runnable work) {
    try (resource) {
      work.run();
    } catch (RuntimeException failure) {
      throw failure;
    } catch (Exception failure) {
      throw Failures.ofClient(failure);
    }
  }
}
