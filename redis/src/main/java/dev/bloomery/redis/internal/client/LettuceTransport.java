package dev.bloomery.redis.internal.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Failures;
import dev.bloomery.redis.internal.wire.Request;
import dev.bloomery.redis.internal.wire.Request.Wait;
import dev.bloomery.redis.internal.wire.Transport;
import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.masterreplica.StatefulRedisMasterReplicaConnection;
import io.lettuce.core.output.KeyScanOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Requests through Lettuce, which follows redirects and reconnects by itself. */
public final class LettuceTransport implements Transport {
  private final StatefulConnection<byte[], byte[]> connection;
  private final @Nullable StatefulConnection<byte[], byte[]> forWaiting;

  @SuppressWarnings("unchecked") // Commands carry their own codec, so the connection's is not used.
  public LettuceTransport(
      StatefulConnection<?, ?> connection, @Nullable StatefulConnection<?, ?> forWaiting) {
    this.connection = (StatefulConnection<byte[], byte[]>) Objects.requireNonNull(connection);
    this.forWaiting = (StatefulConnection<byte[], byte[]>) forWaiting;
    requirePrimaries(connection);
  }

  /** A replica that lags would miss keys, and its counts of writes would look like a rollback. */
  private static void requirePrimaries(StatefulConnection<?, ?> connection) {
    ReadFrom source = null;
    if (connection instanceof StatefulRedisClusterConnection<?, ?> cluster) {
      source = cluster.getReadFrom();
    } else if (connection instanceof StatefulRedisMasterReplicaConnection<?, ?> replicated) {
      source = replicated.getReadFrom();
    }
    if (source != null && !ReadFrom.UPSTREAM.getClass().isInstance(source)) {
      throw new IllegalArgumentException(
          "this connection may read from replicas, which can lack keys; give one with ReadFrom.UPSTREAM");
    }
  }

  @Override
  public void exchange(List<? extends Request> requests) {
    Trip trip = new Trip(requests);
    try {
      await(trip.ended, trip.timeout);
      trip.settle(null);
    } catch (RedisFilterException failure) {
      trip.settle(failure);
    }
  }

  @Override
  public CompletableFuture<?> exchangeAsync(List<? extends Request> requests) {
    Trip trip = new Trip(requests);
    CompletableFuture<Boolean> inTime =
        trip.timeout.isZero()
            ? trip.ended
            : trip.ended.completeOnTimeout(false, trip.timeout.toNanos(), NANOSECONDS);
    return inTime.thenAccept(
        answered ->
            trip.settle(
                answered ? null : Failures.ofTimeout(trip.timeout, new TimeoutException())));
  }

  @Override
  public boolean isCluster() {
    return connection instanceof StatefulRedisClusterConnection;
  }

  @Override
  public boolean canWait() {
    return forWaiting != null;
  }

  @Override
  public List<Scanner> scanners() {
    if (connection instanceof StatefulRedisClusterConnection<byte[], byte[]> cluster) {
      return cluster.getPartitions().stream()
          .filter(node -> node.is(NodeFlag.UPSTREAM) && !node.getSlots().isEmpty())
          .map(node -> scannerOf(await(cluster.getConnectionAsync(node.getNodeId()), timeout())))
          .toList();
    }
    return List.of(scannerOf(connection));
  }

  private Duration timeout() {
    return connection.getTimeout();
  }

  private Scanner scannerOf(StatefulConnection<byte[], byte[]> node) {
    return (cursor, pattern, found) -> {
      CommandArgs<byte[], byte[]> arguments = new CommandArgs<>(ByteArrayCodec.INSTANCE);
      arguments.add(cursor).add("MATCH").add(Bytes.text(pattern)).add("COUNT").add(Scanner.PAGE);
      AsyncCommand<byte[], byte[], KeyScanCursor<byte[]>> command =
          new AsyncCommand<>(
              new Command<>(
                  CommandType.SCAN, new KeyScanOutput<>(ByteArrayCodec.INSTANCE), arguments));
      node.dispatch(command);
      KeyScanCursor<byte[]> page = await(command, timeout());
      page.getKeys().forEach(key -> found.accept(Bytes.parseText(key)));
      return page.getCursor();
    };
  }

  /** Commands that were dispatched together, and so share one flush. */
  private final class Trip {
    final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    final Duration timeout;
    private final List<LettuceCommand> commands;

    @SuppressWarnings("FutureReturnValueIgnored") // The callback only counts.
    Trip(List<? extends Request> requests) {
      boolean waits = requests.get(requests.size() - 1) instanceof Wait;
      StatefulConnection<byte[], byte[]> used =
          waits ? Objects.requireNonNull(forWaiting) : connection;
      timeout = used.getTimeout();
      commands = new ArrayList<>(requests.size());
      AtomicInteger open = new AtomicInteger(requests.size());
      BiConsumer<Object, Throwable> countDown =
          (reply, failure) -> {
            if (open.decrementAndGet() == 0) {
              ended.complete(true);
            }
          };
      for (Request request : requests) {
        LettuceCommand command = new LettuceCommand(request);
        command.whenComplete(countDown);
        commands.add(command);
      }
      try {
        used.dispatch(commands);
      } catch (RuntimeException rejected) {
        commands.forEach(command -> command.completeExceptionally(rejected));
      }
    }

    /** Gives each request its outcome; the failure is for those that have none. */
    void settle(@Nullable RedisFilterException failure) {
      for (LettuceCommand command : commands) {
        if (failure != null && !command.isDone()) {
          // It must not wait in Lettuce's queue for the server to come back, and may be on its way.
          command.cancel();
          command.request.noteSend();
          command.request.fail(failure);
        } else {
          collect(command);
        }
      }
    }
  }

  private static void collect(LettuceCommand command) {
    try {
      command.request.answer(command.join());
    } catch (CompletionException | CancellationException failure) {
      if (failure.getCause() instanceof RedisCommandExecutionException error) {
        command.request.refuse(Failures.ofRefusal(error));
      } else {
        command.request.fail(translate(failure));
      }
    }
  }

  private static <T> T await(CompletableFuture<T> future, Duration timeout) {
    try {
      return timeout.isZero() ? future.get() : future.get(timeout.toNanos(), NANOSECONDS);
    } catch (ExecutionException | CancellationException failure) {
      throw translate(failure);
    } catch (TimeoutException silence) {
      throw Failures.ofTimeout(timeout, silence);
    } catch (InterruptedException interrupt) {
      throw Failures.ofInterrupt(interrupt);
    }
  }

  private static RedisFilterException translate(Exception wrapper) {
    Throwable failure = Objects.requireNonNullElse(wrapper.getCause(), wrapper);
    boolean outage =
        failure instanceof RedisConnectionException
            || Failures.find(failure, IOException.class) != null;
    return Failures.ofClient(failure, RedisCommandExecutionException.class, outage);
  }
}
