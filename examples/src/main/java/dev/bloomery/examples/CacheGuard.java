package dev.bloomery.examples;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.guard.LookupGuard;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A cache holds only rows that exist, so ids that do not would all reach the database. */
final class CacheGuard implements AutoCloseable {
  private final Connection database = DriverManager.getConnection("jdbc:sqlite::memory:");
  private final Cache<Long, String> cache = Caffeine.newBuilder().maximumSize(10_000).build();
  private final LookupGuard<Long> guard =
      LookupGuard.create(() -> BloomFilter.ofLongs(10_000, 0.001));
  private int queries;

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
    return cache.get(id, guard.wrap(this::select));
  }

  /** Every write goes through the guard, or the new row would be reported missing. */
  void insert(long id, String name) throws SQLException {
    try (PreparedStatement insert = database.prepareStatement("INSERT INTO product VALUES (?,?)")) {
      insert.setLong(1, id);
      insert.setString(2, name);
      guard.write(id, insert::executeUpdate);
    }
  }

  /** Looks up a range of ids, and returns how many queries that took. */
  int queriesFor(long from, long to) {
    queries = 0;
    for (long id = from; id < to; id++) {
      find(id);
    }
    return queries;
  }

  private @Nullable String select(long id) {
    queries++;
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
      System.out.println("Looking up 20000 ids that do not exist");
      System.out.println("Cache alone: " + shop.queriesFor(10_000, 30_000) + " queries");
      shop.loadGuard();
      System.out.println("With the guard: " + shop.queriesFor(10_000, 30_000) + " queries");
      shop.insert(12_345, "a new product");
      System.out.println("After an insert, 12345 is " + shop.find(12_345));
    }
  }
}
