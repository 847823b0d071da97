package dev.bloomery.redis;

import dev.bloomery.redis.Transport.Read;
import dev.bloomery.redis.Transport.Run;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * A short-lived key that shows that whoever fills a generation is still alive. It only decides when
 * others may clean up: a swap is guarded by the manifest, not by the lease.
 */
final class Lease implements AutoCloseable {
  private static final int RENEWALS_PER_TERM = 6;

  private final Transport transport;
  private final String key;
  private final Duration term;
  private final CountDownLatch closed = new CountDownLatch(1);

  private Lease(Transport transport, String key, Duration term) {
    this.transport = transport;
    this.key = key;
    this.term = term;
  }

  static Lease take(Transport transport, String key, Duration term) {
    Lease lease = new Lease(transport, key, term);
    lease.set("NX");
    Thread renewer = new Thread(lease::renewUntilClosed, "bloomery-lease");
    renewer.setDaemon(true);
    renewer.start();
    return lease;
  }

  static boolean isHeld(Transport transport, String key) {
    return transport.send(Read.all(key)).length > 0;
  }

  private void set(String condition) {
    transport.send(
        Run.of(Script.LEASE, key, Bytes.decimal(term.toMillis()), Bytes.text(condition)));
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
    transport.send(Run.of(Script.DELETE, key));
  }
}
