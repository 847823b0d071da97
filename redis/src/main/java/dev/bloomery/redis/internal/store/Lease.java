package dev.bloomery.redis.internal.store;

import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.internal.wire.Request.Read;
import dev.bloomery.redis.internal.wire.Request.Run;
import dev.bloomery.redis.internal.wire.Script;
import dev.bloomery.redis.internal.wire.Step;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * A short-lived key that shows that whoever fills a generation is still alive. It only decides when
 * others may clean up: a swap is guarded by the manifest, not by the lease.
 */
public final class Lease implements AutoCloseable {
  private static final int RENEWALS_PER_TERM = 6;

  private final Dispatcher dispatcher;
  private final String key;
  private final Duration term;
  private final CountDownLatch closed = new CountDownLatch(1);

  private Lease(Dispatcher dispatcher, String key, Duration term) {
    this.dispatcher = dispatcher;
    this.key = key;
    this.term = term;
  }

  public static Lease take(Dispatcher dispatcher, String key, Duration term) {
    Lease lease = new Lease(dispatcher, key, term);
    lease.set("NX");
    Thread renewer = new Thread(lease::renewUntilClosed, "bloomery-lease");
    renewer.setDaemon(true);
    renewer.start();
    return lease;
  }

  static Step<Boolean> isHeld(Dispatcher dispatcher, String key) {
    return dispatcher.send(Read.all(key)).map(value -> value.length > 0);
  }

  private void set(String condition) {
    Run set = Run.of(Script.LEASE, key, Bytes.decimal(term.toMillis()), Bytes.text(condition));
    dispatcher.call(set);
  }

  private void renewUntilClosed() {
    while (true) {
      try {
        if (closed.await(term.toMillis() / RENEWALS_PER_TERM, TimeUnit.MILLISECONDS)) {
          return;
        }
        set("XX");
      } catch (InterruptedException shuttingDown) {
        return;
      } catch (RedisFilterException outage) {
        // The next renewal may get through. If none does, the lease ends, as it should.
      }
    }
  }

  @Override
  public void close() {
    closed.countDown();
    dispatcher.call(Run.of(Script.DELETE, key));
  }
}
