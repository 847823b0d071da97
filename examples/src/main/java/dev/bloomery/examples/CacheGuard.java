package dev.bloomery.examples;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.guard.LookupGuard;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A cache holds only rows that exist, so ids that do not would all reach the database. */
final class CacheGuard implements AutoCloseable {
  private static final int VISITORS = 100;

  private final Connection database = DriverManager.getConnection("jdbc:sqlite::memory:");
  private final Cache<Long, String> cache = Caffeine.newBuilder().maximumSize(10_000).build();
  private final LookupGuard<Long> guard =
      LookupGuard.create(Keys.LONG, FilterPlan.of(FilterKind.BLOOM, 10_000, 0.001))
          .confirmWith(this::existing);
  private final AtomicInteger queries = new AtomicInteger();

  CacheGuard(int products) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute("CREATE TABLE product (id INTEGER PRIMARY KEY, name TEXT)");
    }
    for (long id = 0; id < products; id++) {
      insert(id, "product " + id);
    }
  }

  /** Until this has run, the guard lets everything through. */
  void loadGuard() throws SQLException, InterruptedException {
    guard.rebuild(this::forEachId);
  }

  @Nullable String find(long id) {
    // Outside the cache, so that a miss holds none of its locks while it waits to be confirmed.
    return guard.lookup(id, key -> cache.get(key, this::select));
  }

  /** Writers need not know of the guard. */
  void insert(long id, String name) throws SQLException {
    try (PreparedStatement insert = database.prepareStatement("INSERT INTO product VALUES (?,?)")) {
      insert.setLong(1, id);
      insert.setString(2, name);
      insert.executeUpdate();
    }
  }

  /** Has many visitors look up a range of ids, and returns how many queries that took. */
  int queriesFor(long from, long to) throws InterruptedException {
    queries.set(0);
    List<Thread> visitors = new ArrayList<>();
    for (long first = from; first < from + VISITORS; first++) {
      LongStream ids = LongStream.iterate(first, id -> id < to, id -> id + VISITORS);
      visitors.add(new Thread(() -> ids.forEach(this::find)));
    }
    visitors.forEach(Thread::start);
    for (Thread visitor : visitors) {
      visitor.join();
    }
    return queries.get();
  }

  /** One query answers for all the visitors whose ids the filter lacks. */
  private List<Long> existing(List<Long> ids) throws SQLException {
    queries.incrementAndGet();
    String marks = String.join(",", Collections.nCopies(ids.size(), "?"));
    try (PreparedStatement select =
        database.prepareStatement("SELECT id FROM product WHERE id IN (" + marks + ")")) {
      for (int i = 0; i < ids.size(); i++) {
        select.setLong(i + 1, ids.get(i));
      }
      List<Long> found = new ArrayList<>();
      ResultSet rows = select.executeQuery();
      while (rows.next()) {
        found.add(rows.getLong(1));
      }
      return found;
    }
  }

  private @Nullable String select(long id) {
    queries.incrementAndGet();
    try (PreparedStatement select =
        database.prepareStatement("SELECT name FROM product WHERE id = ?")) {
      select.setLong(1, id);
      ResultSet row = select.executeQuery();
      return row.next() ? row.getString(1) : null;
    } catch (SQLException failure) {
      throw new IllegalStateException("cannot read product " + id, failure);
    }
  }

  private void forEachId(Consumer<Long> ids) throws SQLException {
    try (Statement statement = database.createStatement()) {
      ResultSet rows = statement.executeQuery("SELECT id FROM product");
      while (rows.next()) {
        ids.accept(rows.getLong(1));
      }
    }
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }

  public static void main(String[] args) throws SQLException, InterruptedException {
    try (CacheGuard shop = new CacheGuard(10_000)) {
      System.out.println("Looking up 20000 ids that do not exist, " + VISITORS + " at a time");
      System.out.println("Cache alone: " + shop.queriesFor(10_000, 30_000) + " queries");
      shop.loadGuard();
      System.out.println("With the guard: " + shop.queriesFor(10_000, 30_000) + " queries");
      shop.insert(12_345, "a new product");
      System.out.println("After an insert, 12345 is " + shop.find(12_345));
    }
  }
}
