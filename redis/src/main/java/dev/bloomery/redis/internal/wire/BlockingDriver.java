package dev.bloomery.redis.internal.wire;

import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs steps on the caller's thread. */
final class BlockingDriver {
  private BlockingDriver() {}

  static <T> T run(Transport transport, Step<T> first) {
    Step<T> step = first;
    while (true) {
      if (step instanceof Step.Send<T> send) {
        step = send.continuation().after(exchange(transport, send.requests()));
      } else if (step instanceof Step.Pause<T> pause) {
        step = pause.continuation().after(sleep(pause.nanos()));
      } else if (step instanceof Step.Failed<T> failed) {
        throw failed.failure();
      } else {
        return ((Step.Done<T>) step).value();
      }
    }
  }

  private static Step<Nothing> exchange(Transport transport, List<? extends Request> requests) {
    try {
      transport.exchange(requests);
      return Step.done();
    } catch (RuntimeException failure) {
      return new Step.Failed<>(failure);
    }
  }

  private static Step<Nothing> sleep(long nanos) {
    try {
      TimeUnit.NANOSECONDS.sleep(nanos);
      return Step.done();
    } catch (InterruptedException interrupt) {
      return new Step.Failed<>(Failures.ofInterrupt(interrupt));
    }
  }
}
