package dev.bloomery.redis.testing;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Waits for what servers do in their own time. */
public final class Await {
  private Await() {}

  public static void until(String what, Callable<Boolean> condition) {
    long start = System.nanoTime();
    try {
      while (!condition.call()) {
        if (System.nanoTime() - start > TimeUnit.MINUTES.toNanos(1)) {
          throw new AssertionError("waited a minute until " + what);
        }
        Thread.sleep(10);
      }
    } catch (Exception e) {
      throw new AssertionError("failed while waiting until " + what, e);
    }
  }
}
