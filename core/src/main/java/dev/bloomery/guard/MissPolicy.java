package dev.bloomery.guard;

import dev.bloomery.guard.MissBatches.Verdict;
import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of a lookup whose keys the filter lacks. */
final class MissPolicy<K> {
  /** What a lookup does next. */
  enum Outcome {
    /** It returns nothing. */
    REJECT,
    /** It runs, as a test of a filter that is trusted. */
    SAMPLE,
    /** It runs, since the database has the key. */
    FOUND,
    /** It runs, since the database could not say. */
    UNCONFIRMED,
    /** It runs, and may see other rows than the guard does, so its result proves nothing. */
    EXEMPT
  }

  private static final int SAMPLE_EVERY = 100;

  volatile @Nullable MissBatches<K> batches;
  volatile BooleanSupplier exempt = () -> false;

  /** Whether writers have promised to announce every key. Other hosts may rely on that too. */
  volatile boolean writesAnnounced;

  /** Takes keys that the database has and the filter lacks. */
  private final Consumer<List<K>> learn;

  private final AtomicBoolean provedWrong = new AtomicBoolean();
  private final AtomicBoolean warnedOfSetUp = new AtomicBoolean();
  private final AtomicLong trustedMisses = new AtomicLong();

  MissPolicy(Consumer<List<K>> learn) {
    this.learn = learn;
  }

  boolean isTrusting() {
    return writesAnnounced && !provedWrong.get();
  }

  /** Returns whether a write may go on although the filter did not take its keys. */
  boolean toleratesLostAdds() {
    return !writesAnnounced && batches != null;
  }

  Outcome judge(Collection<? extends K> keys) {
    if (exempt.getAsBoolean()) {
      return Outcome.EXEMPT;
    } else if (isTrusting()) {
      return trustedMisses.incrementAndGet() % SAMPLE_EVERY == 0 ? Outcome.SAMPLE : Outcome.REJECT;
    }
    return switch (confirm(keys, learn)) {
      case ABSENT -> Outcome.REJECT;
      case PRESENT -> Outcome.FOUND;
      case UNKNOWN -> Outcome.UNCONFIRMED;
    };
  }

  Verdict confirm(Collection<? extends K> keys, Consumer<List<K>> present) {
    MissBatches<K> confirming = batches;
    if (confirming != null) {
      return confirming.confirm(keys, present);
    }
    if (!writesAnnounced && !warnedOfSetUp.get() && !warnedOfSetUp.getAndSet(true)) {
      warn(
          "a guard cannot confirm its misses, so it rejects nothing; call confirmWith, or"
              + " trustFilter if every new key is written through the guard");
    }
    return Verdict.UNKNOWN;
  }

  void stopTrusting() {
    if (!provedWrong.getAndSet(true)) {
      warn(
          "a guard's filter lacked a key that the database has, so some write bypasses the guard;"
              + (batches == null
                  ? " it cannot confirm its misses, and rejects nothing from now on"
                  : " it confirms every miss from now on"));
    }
  }

  private static void warn(String message) {
    System.getLogger(LookupGuard.class.getName()).log(Level.WARNING, message);
  }
}
