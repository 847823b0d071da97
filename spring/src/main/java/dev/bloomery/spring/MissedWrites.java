package dev.bloomery.spring;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import javax.sql.DataSource;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * A row in the database that says whether a filter in Redis has missed writes. Redis cannot say so
 * itself: an instance that is cut off from it must still reach those that are not.
 *
 * <p>An instance trusts the filter only within {@link #TRUST_NANOS} of reading that the row's two
 * counts are equal. A writer raises one count, and waits that long before it goes on. A rebuild
 * reads the count, waits {@link #COVER_NANOS} before it scans, and then raises the other to it. So
 * one mark serves all writes between those two times after it.
 */
final class MissedWrites implements AutoCloseable {
  static final String TABLE =
      "create table bloomery_missed_writes"
          + " (name varchar(200) primary key, missed bigint not null, mended bigint not null)";

  private static final long TRUST_NANOS = SECONDS.toNanos(1);
  private static final long COVER_NANOS = SECONDS.toNanos(3);
  private static final long POLL_MILLIS = 250;
  private static final int QUERY_SECONDS = 5;

  /** The row. */
  record Counts(long missed, long mended) {
    boolean isClean() {
      return missed == mended;
    }
  }

  /** A raised count, and the times between which writes may rely on it. */
  private record Mark(long from, long until) {}

  private interface Work<T> {
    T on(PreparedStatement statement) throws SQLException;
  }

  private final Declaration declared;
  private final DataSource database;
  private final ScheduledExecutorService poller =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("missed-writes"));
  private final Deque<Mark> marks = new ArrayDeque<>();
  private volatile long trustedUntil = System.nanoTime();
  private boolean started;

  /** It is kept, since the writers who wait for a mark may hold every other one of the pool. */
  private @Nullable Connection connection;

  MissedWrites(Declaration declared, DataSource database) {
    this.declared = declared;
    this.database = database;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A poll catches its own failures.
  synchronized void start() {
    if (started) {
      return;
    }
    try {
      read();
    } catch (IllegalStateException failure) {
      throw declared.wrong(
          "guard.on-write-failure",
          "let-through needs a table, and " + failure.getMessage(),
          "Add it to the schema: " + TABLE);
    }
    poller.scheduleWithFixedDelay(this::poll, POLL_MILLIS, POLL_MILLIS, MILLISECONDS);
    started = true;
  }

  boolean isTrusted() {
    return System.nanoTime() - trustedUntil < 0;
  }

  private void poll() {
    try {
      read();
    } catch (IllegalStateException failure) {
      // Trust runs out by itself.
      LogFactory.getLog(MissedWrites.class).debug("A poll failed", failure);
    }
  }

  synchronized Counts read() {
    long asked = System.nanoTime();
    Counts counts = select().orElseGet(this::insert);
    trustedUntil = counts.isClean() ? asked + TRUST_NANOS : asked;
    return counts;
  }

  private Optional<Counts> select() {
    return run(
        "select missed, mended from bloomery_missed_writes where name = ?",
        statement -> {
          ResultSet row = statement.executeQuery();
          return row.next()
              ? Optional.of(new Counts(row.getLong(1), row.getLong(2)))
              : Optional.empty();
        });
  }

  /** A new row asks for a rebuild, since one that was deleted may have. */
  private Counts insert() {
    try {
      update("insert into bloomery_missed_writes (name, missed, mended) values (?, 1, 0)");
      return new Counts(1, 0);
    } catch (IllegalStateException refused) {
      return select().orElseThrow(() -> refused);
    }
  }

  /** Returns once no instance trusts the filter, or will before a rebuild that sees this write. */
  void record() throws InterruptedException {
    Mark mark;
    do {
      mark = oldestUsableMark();
      NANOSECONDS.sleep(mark.from - System.nanoTime());
    } while (System.nanoTime() - mark.until >= 0);
  }

  private synchronized Mark oldestUsableMark() {
    long now = System.nanoTime();
    marks.removeIf(mark -> now - mark.until >= 0);
    // The next is made while the last still serves, so that a stream of writes waits only once.
    if (marks.isEmpty() || now - marks.getLast().from >= 0) {
      read();
      if (update("update bloomery_missed_writes set missed = missed + 1 where name = ?") != 1
          || System.nanoTime() - now >= COVER_NANOS - TRUST_NANOS) {
        throw new IllegalStateException("the database did not record a missed write in time");
      }
      marks.add(new Mark(System.nanoTime() + TRUST_NANOS, now + COVER_NANOS));
    }
    return marks.getFirst();
  }

  /** Returns the count that a scan which starts after this call makes up for. */
  long awaitRecorded() throws InterruptedException {
    Counts counts = read();
    if (!counts.isClean()) {
      NANOSECONDS.sleep(COVER_NANOS);
    }
    return counts.missed;
  }

  void mend(long missed) {
    update(
        "update bloomery_missed_writes set mended = %d where name = ? and mended < %d"
            .formatted(missed, missed));
  }

  private int update(String sql) {
    return run(sql, PreparedStatement::executeUpdate);
  }

  private synchronized <T> T run(String sql, Work<T> work) {
    try {
      if (connection == null) {
        connection = database.getConnection();
        connection.setAutoCommit(true);
      }
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        statement.setQueryTimeout(QUERY_SECONDS);
        statement.setString(1, declared.redisName());
        return work.on(statement);
      }
    } catch (SQLException failure) {
      disconnect();
      throw new IllegalStateException(
          "bloomery_missed_writes cannot be used: " + failure.getMessage(), failure);
    }
  }

  private synchronized void disconnect() {
    try (Connection old = connection) {
      connection = null;
    } catch (SQLException broken) {
      // It is of no more use either way.
    }
  }

  @Override
  public void close() {
    poller.shutdown();
    disconnect();
  }
}
