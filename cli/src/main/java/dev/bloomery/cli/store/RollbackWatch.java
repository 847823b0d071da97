package dev.bloomery.cli.store;

import dev.bloomery.cli.output.Console;
import dev.bloomery.internal.home.FilterHome;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.RedisFilters;
import dev.bloomery.redis.internal.RedisAddress;
import dev.bloomery.redis.internal.home.CheckpointFile;
import dev.bloomery.redis.internal.home.RedisHome;
import java.io.Closeable;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Looks for a rollback of one filter in Redis before, during and after a run, and acts on it. */
final class RollbackWatch implements RedisHome.Listener, Closeable {
  /** The library logs a rollback, which the command tells of in its own words. */
  private static final Logger LIBRARY_LOG = Logger.getLogger(RedisFilters.class.getName());

  private static final String VARIABLE = "BLOOMERY_ON_ROLLBACK";

  private enum Policy {
    FAIL,
    CONTINUE,
    ACCEPT
  }

  private final RedisAddress address;
  private final Console console;
  private final Policy policy;
  private final CheckpointFile checkpoint;

  /** The handle through which this run writes. */
  private @Nullable RedisFilter<?> writer;

  private boolean told;

  RollbackWatch(RedisAddress address, Console console) {
    this.address = address;
    this.console = console;
    this.checkpoint = new CheckpointFile(StateFolder.fileFor(address, "redis", console));
    String chosen = console.variable(VARIABLE).orElse("fail");
    try {
      this.policy = Policy.valueOf(chosen.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException unknown) {
      throw new IllegalArgumentException(
          VARIABLE + " must be fail, continue or accept, got '" + chosen + "'", unknown);
    }
  }

  /** Returns the home of the filter, which reports to this watch. */
  FilterHome home() {
    LIBRARY_LOG.setFilter(entry -> false);
    return new RedisHome(address, "BLOOMERY_OPTS", this);
  }

  @Override
  public RedisFilters configure(RedisFilters filters) {
    return policy == Policy.CONTINUE ? filters.toleratingRollback() : filters;
  }

  /** Fails if what this run writes could not be recorded. */
  @Override
  public void beforeWriting() throws IOException {
    StateFolder.prepare(address, "redis", console);
  }

  @Override
  public synchronized void opened(RedisFilter<?> filter, boolean toWrite) throws IOException {
    if (checkpoint.showsRollback(filter)) {
      actOnRollback(filter);
    }
    if (toWrite) {
      follow(filter);
    }
  }

  private void actOnRollback(RedisFilter<?> filter) throws IOException {
    if (policy == Policy.ACCEPT) {
      filter.acceptRollback();
      console.warn(address + ": Redis lost writes, and all hosts now go on without them");
    }
    // The flags in Redis tell of it from now on, so that any host can accept it for all.
    if (checkpoint.exists()) {
      checkpoint.update(filter);
    }
    if (policy != Policy.ACCEPT) {
      tell();
    }
  }

  /** Records the writes through a handle every second, for a run that is killed, and at the end. */
  private synchronized void follow(RedisFilter<?> filter) {
    writer = filter;
    recordSoon();
  }

  @Override
  public void replaced(RedisFilter<?> filter) throws IOException {
    checkpoint.clear();
    follow(filter);
  }

  private void recordSoon() {
    CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(this::record);
  }

  private synchronized void record() {
    if (writer == null) {
      return;
    }
    try {
      checkpoint.update(writer);
    } catch (IOException | RedisFilterException failure) {
      // If it lasts, the update at the end reports it.
    }
    recordSoon();
  }

  private void tell() throws IOException {
    if (told) {
      return;
    }
    told = true;
    String loss =
        address
            + ": Redis lost writes in a restart or a failover, so keys that were added may read as absent";
    if (policy != Policy.CONTINUE) {
      throw new IOException(
          loss + "; build it again with --force, or set " + VARIABLE + " to continue or accept");
    }
    console.warn(loss);
  }

  @Override
  public synchronized void close() throws IOException {
    RedisFilter<?> last = writer;
    writer = null;
    if (last != null && checkpoint.update(last)) {
      tell();
    }
  }
}
