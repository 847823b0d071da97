package dev.bloomery.redis.internal.client;

import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Failures;
import dev.bloomery.redis.internal.wire.Request;
import dev.bloomery.redis.internal.wire.Request.Read;
import dev.bloomery.redis.internal.wire.Request.Run;
import dev.bloomery.redis.internal.wire.Request.Wait;
import dev.bloomery.redis.internal.wire.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Response;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.commands.KeyBinaryCommands;
import redis.clients.jedis.commands.PipelineBinaryCommands;
import redis.clients.jedis.exceptions.JedisClusterOperationException;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.resps.ScanResult;

/**
 * Requests through Jedis. Its pipelines send a command once, and follow no redirect. Its cluster
 * client's plain commands do follow them and relearn the slots, so those take over where a pipeline
 * is redirected.
 */
public final class JedisTransport implements Transport {
  /** The most round trips of asynchronous calls at once. Each takes a thread, as Jedis blocks. */
  private static final int THREADS = 16;

  private final JedisSource source;
  private final @Nullable UnifiedJedis cluster;
  private final boolean canWait;

  // Its threads start on demand and end when idle, and it replaces one that a callback blocks.
  private final Executor threads =
      new ForkJoinPool(THREADS, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);

  // A cluster pipeline holds one node's connection while it waits for another's, so more of them
  // than a pool has connections could wait for each other for ever.
  private final Semaphore spreadPipelines;

  private JedisTransport(
      JedisSource source, @Nullable UnifiedJedis cluster, int mostSpread, boolean canWait) {
    this.source = source;
    this.cluster = cluster;
    this.canWait = canWait;
    this.spreadPipelines = new Semaphore(mostSpread);
  }

  public static Transport ofClient(UnifiedJedis client) {
    JedisSource.Unified source = new JedisSource.Unified(client);
    int smallestPool =
        source.nodePools().stream()
            .mapToInt(ConnectionPool::getMaxTotal)
            .filter(limit -> limit > 0)
            .min()
            .orElse(Integer.MAX_VALUE);
    return new JedisTransport(source, source.isCluster() ? client : null, smallestPool, true);
  }

  public static <C extends AutoCloseable> Transport ofLoans(
      Supplier<? extends C> lender, Function<? super C, Jedis> connectionOf) {
    return new JedisTransport(new JedisSource.Loans<C>(lender, connectionOf), null, 0, true);
  }

  @SuppressWarnings("LockNotBeforeTry") // Closing the loan unlocks.
  public static Transport ofOnly(Jedis connection) {
    Objects.requireNonNull(connection);
    Lock turn = new ReentrantLock();
    Supplier<AutoCloseable> lender =
        () -> {
          turn.lock();
          return turn::unlock;
        };
    return new JedisTransport(new JedisSource.Loans<>(lender, loan -> connection), null, 0, false);
  }

  @Override
  public void exchange(List<? extends Request> requests) {
    List<Response<?>> responses = new ArrayList<>(requests.size());
    RuntimeException broken = pipeline(requests, responses);
    Request unanswered = null;
    RedisFilterException outage = null;
    for (int i = 0; i < requests.size(); i++) {
      Request request = requests.get(i);
      if (i >= responses.size() || !settle(request, responses.get(i))) {
        if (outage == null) {
          unanswered = request;
          outage = translate(broken == null ? new JedisConnectionException("no reply") : broken);
        }
        request.fail(outage);
      }
    }
    if (unanswered != null && cluster != null) {
      relearnSlots(cluster, unanswered.key);
    }
  }

  @Override
  public CompletableFuture<?> exchangeAsync(List<? extends Request> requests) {
    return CompletableFuture.runAsync(() -> exchange(requests), threads);
  }

  @Override
  public boolean isCluster() {
    return cluster != null;
  }

  @Override
  public boolean canWait() {
    return canWait;
  }

  @Override
  public List<Scanner> scanners() {
    return source.nodes().stream().map(JedisTransport::scannerOf).toList();
  }

  private static Scanner scannerOf(Consumer<Consumer<KeyBinaryCommands>> node) {
    return (cursor, pattern, found) -> {
      ScanParams filter = new ScanParams().match(pattern).count(Scanner.PAGE);
      List<ScanResult<byte[]>> page = new ArrayList<>(1);
      try {
        node.accept(commands -> page.add(commands.scan(Bytes.text(cursor), filter)));
      } catch (RuntimeException failure) {
        throw translate(failure);
      }
      page.get(0).getResult().forEach(key -> found.accept(Bytes.parseText(key)));
      return page.get(0).getCursor();
    };
  }

  /** Sends the requests, and returns what kept that from ending well, if anything. */
  private @Nullable RuntimeException pipeline(
      List<? extends Request> requests, List<Response<?>> responses) {
    boolean spread = cluster != null && hasSeveralKeys(requests);
    if (spread) {
      spreadPipelines.acquireUninterruptibly();
    }
    try {
      source.pipeline(
          pipeline -> requests.forEach(request -> responses.add(append(pipeline, request))));
      return null;
    } catch (RuntimeException broken) {
      return broken;
    } finally {
      if (spread) {
        spreadPipelines.release();
      }
    }
  }

  private static boolean hasSeveralKeys(List<? extends Request> requests) {
    return requests.stream().anyMatch(other -> !Arrays.equals(other.key, requests.get(0).key));
  }

  private static Response<?> append(PipelineBinaryCommands pipeline, Request request) {
    if (request instanceof Run run) {
      return run.withSource
          ? pipeline.eval(run.script.source(), List.of(run.key), run.argumentsToSend())
          : pipeline.evalsha(run.script.digest(), List.of(run.key), run.argumentsToSend());
    }
    request.noteSend();
    if (request instanceof Read read) {
      return pipeline.getrange(read.key, read.first, read.last);
    }
    Wait wait = (Wait) request;
    return pipeline instanceof Pipeline oneNode
        ? oneNode.waitReplicas(wait.replicas, wait.timeoutMillis)
        : pipeline.waitReplicas(wait.key, wait.replicas, wait.timeoutMillis);
  }

  /** Gives a request what Redis sent for it, and returns false if that was nothing. */
  private boolean settle(Request request, Response<?> response) {
    try {
      Object value = response.get();
      request.answer(value instanceof Long number ? Bytes.decimal(number) : (byte[]) value);
    } catch (JedisDataException error) {
      request.refuse(Failures.ofRefusal(error));
      if (error instanceof JedisRedirectionException && cluster != null) {
        followRedirect(cluster, request);
      }
    } catch (IllegalStateException unanswered) {
      return false;
    }
    return true;
  }

  private static void followRedirect(UnifiedJedis cluster, Request request) {
    // A plain command may be retried out of sight, so it counts as sent twice.
    request.noteSend();
    try {
      if (request instanceof Read read) {
        request.answer(cluster.getrange(read.key, read.first, read.last));
      } else if (request instanceof Run run) {
        request.answer(
            (byte[]) cluster.eval(run.script.source(), List.of(run.key), run.argumentsToSend()));
      }
    } catch (RuntimeException failure) {
      request.fail(translate(failure));
    }
  }

  /** A node that does not answer may have been replaced, which only a plain command finds out. */
  private static void relearnSlots(UnifiedJedis cluster, byte[] key) {
    try {
      cluster.getrange(key, 0, 0);
    } catch (RuntimeException stillDown) {
      // The requests already carry the outage.
    }
  }

  private static RedisFilterException translate(RuntimeException failure) {
    boolean outage =
        failure instanceof JedisClusterOperationException
            || Failures.find(failure, JedisConnectionException.class) != null;
    return Failures.ofClient(failure, JedisDataException.class, outage);
  }
}
