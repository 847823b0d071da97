package dev.bloomery.redis.internal.store;

import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.internal.wire.Failures;
import dev.bloomery.redis.internal.wire.Request;
import dev.bloomery.redis.internal.wire.Request.Run;
import dev.bloomery.redis.internal.wire.Script;
import dev.bloomery.redis.internal.wire.Step;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The replication ids that the servers had when a rebuild began.
 *
 * <p>A server takes a new id whenever it may have lost writes, and no id comes back. So an answer
 * is whole if its server shows one of these afterwards. Unlike a {@link RollbackDetector}, this
 * needs no memory of the lost writes, and holds for a host that has only just started. The id of a
 * server with replicas ends in their number, as in {@code +2}: a primary that has been replaced
 * keeps its id for a while, but has lost the replica that took over.
 */
public record ReplicationIds(String ids) {
  /** The name of the note that holds it in a generation's metadata. */
  public static final String NOTE = "guard.servers";

  /** A node that none of these random keys falls on costs one more rebuild, and no wrong answer. */
  private static final int CLUSTER_PROBES = 1024;

  /** Enough random keys that a proxy sends some of them to different servers. */
  private static final int PROXY_PROBES = 64;

  public static ReplicationIds of(Generation generation) {
    return new ReplicationIds(generation.spec().metadata().get(NOTE).orElse(""));
  }

  /** Asks the servers for the ids of a generation that is about to begin. */
  public static Step<ReplicationIds> take(Lifecycle lifecycle) {
    long salt = Bytes.randomId();
    boolean cluster = lifecycle.dispatcher().transport().isCluster();
    List<Run> probes =
        IntStream.range(0, cluster ? CLUSTER_PROBES : PROXY_PROBES)
            .mapToObj(i -> Run.of(Script.HISTORY, lifecycle.names().shard(salt, i)))
            .toList();
    return lifecycle
        .dispatcher()
        .send(probes)
        .map(sent -> of(idsIn(probes).distinct().toList(), cluster))
        .recover(
            RedisFilterException.class,
            failure -> {
              throw Failures.isRefusal(failure, "NOPERM")
                  ? Failures.of(
                      "a guard needs the right +info, to notice restarts; " + failure.getMessage(),
                      failure)
                  : failure;
            });
  }

  private static ReplicationIds of(List<String> servers, boolean cluster) {
    if (!cluster && servers.size() > 1) {
      throw new RedisFilterException(
          "several Redis servers answer at this address, as behind a proxy such as twemproxy, so a"
              + " guard could not notice that one has restarted; connect to one server, Sentinel or"
              + " a Cluster, or keep the guard on the heap");
    }
    return new ReplicationIds(String.join(" ", servers));
  }

  public boolean hadReplicas() {
    return ids.contains("+");
  }

  public boolean isSameAs(ReplicationIds other) {
    return Set.of(ids.split(" ", -1)).equals(Set.of(other.ids.split(" ", -1)));
  }

  /**
   * Runs a step that reads, and tells whether the servers that answered it still have these ids.
   * The question is appended to each of its pipelines, and so adds no round trip.
   */
  public <T, U> Step<U> check(
      Dispatcher dispatcher, Step<T> reading, BiFunction<T, Boolean, U> result) {
    List<Run> probes = new ArrayList<>(2);
    return withProbes(reading, dispatcher.transport().isCluster(), probes)
        .then(
            value ->
                dispatcher
                    .send(probes.stream().filter(probe -> !probe.isAnswered()).toList())
                    .map(sent -> result.apply(value, idsIn(probes).allMatch(this::has))));
  }

  private boolean has(String id) {
    return !id.equals("replica") && (ids.endsWith(id) || ids.contains(id + " "));
  }

  private static <T> Step<T> withProbes(Step<T> step, boolean cluster, List<Run> probes) {
    if (step instanceof Step.Pause<T> pause) {
      return new Step.Pause<>(
          pause.nanos(), ended -> withProbes(pause.continuation().after(ended), cluster, probes));
    }
    if (!(step instanceof Step.Send<T> send)) {
      return step;
    }
    List<Request> requests = new ArrayList<>(send.requests());
    List<Run> added =
        requests.stream()
            .limit(cluster ? requests.size() : 1)
            .map(request -> ByteBuffer.wrap(request.key))
            .distinct()
            .map(ReplicationIds::probeFor)
            .toList();
    requests.addAll(added);
    probes.addAll(added);
    return new Step.Send<>(
        requests, ended -> withProbes(send.continuation().after(ended), cluster, probes));
  }

  @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole key.
  private static Run probeFor(ByteBuffer key) {
    return new Run(Script.HISTORY, key.array(), List.of());
  }

  private static Stream<String> idsIn(List<Run> answered) {
    return answered.stream().map(run -> Bytes.parseText(run.reply()));
  }
}
