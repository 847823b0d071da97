package dev.bloomery.redis.internal.wire;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A computation that pauses for round trips: what to send next, and a continuation for the replies.
 * Steps do no I/O, so {@link BlockingDriver} and {@link AsyncDriver} run the same ones. An
 * exception thrown by the code between two round trips becomes a failed step.
 *
 * @param <T> what it ends with
 */
public sealed interface Step<T> {
  /** The value of a step that is run only for its effect. */
  enum Nothing {
    NOTHING
  }

  record Done<T>(T value) implements Step<T> {}

  record Failed<T>(RuntimeException failure) implements Step<T> {}

  /** Asks for one round trip, which leaves each request with its reply or its failure. */
  record Send<T>(List<? extends Request> requests, Continuation<Nothing, T> continuation)
      implements Step<T> {}

  /** Asks for time to pass. */
  record Pause<T>(long nanos, Continuation<Nothing, T> continuation) implements Step<T> {}

  /** Goes on from a step that is done or has failed. */
  interface Continuation<T, U> {
    Step<U> after(Step<T> ended);
  }

  static Step<Nothing> done() {
    return of(Nothing.NOTHING);
  }

  static <T> Step<T> of(T value) {
    return new Done<>(value);
  }

  static <T> Step<T> fail(RuntimeException failure) {
    return new Failed<>(failure);
  }

  static Step<Nothing> send(List<? extends Request> requests) {
    return new Send<>(requests, ended -> ended);
  }

  static Step<Nothing> pause(long nanos) {
    return new Pause<>(nanos, ended -> ended);
  }

  /** Makes a step, which is a failed one if making it throws. */
  static <T> Step<T> attempt(Supplier<Step<T>> maker) {
    try {
      return maker.get();
    } catch (RuntimeException failure) {
      return new Failed<>(failure);
    }
  }

  /** Runs one step for each item, in turn. */
  static <E> Step<Nothing> each(List<E> items, Function<E, Step<Nothing>> action) {
    return items.isEmpty()
        ? done()
        : attempt(() -> action.apply(items.get(0)))
            .andThen(() -> each(items.subList(1, items.size()), action));
  }

  default <U> Step<U> then(Function<T, Step<U>> next) {
    return whenEnded(
        ended ->
            ended instanceof Done<T> done
                ? next.apply(done.value())
                : new Failed<>(((Failed<T>) ended).failure()));
  }

  default <U> Step<U> andThen(Supplier<Step<U>> next) {
    return then(unused -> next.get());
  }

  default <U> Step<U> map(Function<T, U> function) {
    return then(value -> of(function.apply(value)));
  }

  default Step<Nothing> accept(Consumer<T> action) {
    return then(
        value -> {
          action.accept(value);
          return done();
        });
  }

  default Step<Nothing> andRun(Runnable action) {
    return accept(unused -> action.run());
  }

  default Step<Nothing> ignoringValue() {
    return then(unused -> done());
  }

  default <X extends RuntimeException> Step<T> recover(Class<X> type, Function<X, Step<T>> cure) {
    return whenEnded(
        ended ->
            ended instanceof Failed<T> failed && type.isInstance(failed.failure())
                ? cure.apply(type.cast(failed.failure()))
                : ended);
  }

  default <U> Step<U> whenEnded(Continuation<T, U> last) {
    if (this instanceof Send<T> send) {
      return new Send<>(send.requests(), ended -> send.continuation().after(ended).whenEnded(last));
    }
    if (this instanceof Pause<T> pause) {
      return new Pause<>(pause.nanos(), ended -> pause.continuation().after(ended).whenEnded(last));
    }
    return attempt(() -> last.after(this));
  }
}
