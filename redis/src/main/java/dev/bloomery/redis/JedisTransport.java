package dev.bloomery.redis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.Response;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Requests through Jedis. Its pipelines send a command once, and follow no redirect; its plain
 * commands reconnect, redirect and retry. So whatever fails in the pipeline goes again as a plain
 * command, and only a failure there is reported.
 */
final class JedisTransport implements Transport {
  private final UnifiedJedis client;

  // A cluster pipeline holds one node's connection while it waits for another's, so more of them
  // than a pool has connections could wait for each other for ever.
  private final Semaphore spreadPipelines;

  JedisTransport(UnifiedJedis client) {
    this.client = client;
    this.spreadPipelines =
        new Semaphore(
            nodePools(client).values().stream()
                .mapToInt(ConnectionPool::getMaxTotal)
                .filter(limit -> limit > 0)
                .min()
                .orElse(Integer.MAX_VALUE));
  }

  @SuppressWarnings("deprecation") // Many programs still hold a JedisCluster.
  private static Map<String, ConnectionPool> nodePools(UnifiedJedis client) {
    if (client instanceof redis.clients.jedis.JedisCluster cluster) {
      return cluster.getClusterNodes();
    }
    return client instanceof RedisClusterClient cluster ? cluster.getClusterNodes() : Map.of();
  }

  @Override
  public List<Reply> send(List<? extends Request> requests) {
    List<Response<?>> responses = pipeline(requests);
    List<Reply> replies = new ArrayList<>(requests.size());
    for (int i = 0; i < requests.size(); i++) {
      byte[] bytes = i < responses.size() ? valueOf(responses.get(i)) : null;
      replies.add(
          bytes == null ? new Reply(resend(requests.get(i)), true) : new Reply(bytes, false));
    }
    return replies;
  }

  private List<Response<?>> pipeline(List<? extends Request> requests) {
    List<Response<?>> responses = new ArrayList<>(requests.size());
    boolean spread = hasSeveralKeys(requests);
    if (spread) {
      spreadPipelines.acquireUninterruptibly();
    }
    try (AbstractPipeline pipeline = client.pipelined()) {
      for (Request request : requests) {
        responses.add(append(pipeline, request));
      }
    } catch (JedisException broken) {
      // The requests that this left without a value are sent again.
      return responses;
    } finally {
      if (spread) {
        spreadPipelines.release();
      }
    }
    return responses;
  }

  private static boolean hasSeveralKeys(List<? extends Request> requests) {
    return requests.stream().anyMatch(other -> !Arrays.equals(other.key(), requests.get(0).key()));
  }

  private static Response<?> append(AbstractPipeline pipeline, Request request) {
    if (request instanceof Read read) {
      return pipeline.getrange(read.key(), read.first(), read.last());
    }
    Run run = (Run) request;
    return pipeline.evalsha(run.script().digest(), List.of(run.key()), run.arguments());
  }

  private static byte @Nullable [] valueOf(Response<?> response) {
    try {
      return (byte[]) response.get();
    } catch (JedisException | IllegalStateException refusedOrUnanswered) {
      return null;
    }
  }

  private byte[] resend(Request request) {
    try {
      if (request instanceof Read read) {
        return client.getrange(read.key(), read.first(), read.last());
      }
      Run run = (Run) request;
      return (byte[]) client.eval(run.script().source(), List.of(run.key()), run.arguments());
    } catch (JedisException failure) {
      throw RedisFilterException.ofClient(failure);
    }
  }
}
