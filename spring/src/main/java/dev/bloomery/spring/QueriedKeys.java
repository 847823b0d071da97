package dev.bloomery.spring;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;

/**
 * The first column of a query, read a page at a time.
 *
 * @param mustBeWhole whether a key that the scan misses would stay hidden
 */
record QueriedKeys(GuardDatabase database, String query, boolean mustBeWhole)
    implements KeySource<Object> {
  private static final int PAGE = 10_000;

  @Override
  public void forEachKey(Consumer<Object> keys) throws SQLException {
    try (Connection connection = database.connect()) {
      boolean autoCommit = connection.getAutoCommit();
      int isolation = connection.getTransactionIsolation();
      if (mustBeWhole) {
        connection.setTransactionIsolation(
            Math.max(isolation, Dialect.of(connection).isolationOfWholeScan()));
      }
      // Outside a transaction, PostgreSQL's driver fetches all rows at once.
      connection.setAutoCommit(false);
      try (Statement statement = connection.createStatement()) {
        statement.setFetchSize(fetchSize(connection));
        ResultSet rows = statement.executeQuery(query);
        while (rows.next()) {
          keys.accept(rows.getObject(1));
        }
      } finally {
        connection.rollback();
        connection.setAutoCommit(autoCommit);
        connection.setTransactionIsolation(isolation);
      }
    }
  }

  /** MySQL's driver reads all rows into memory for any size but this one, which others refuse. */
  private static int fetchSize(Connection connection) throws SQLException {
    return connection.getMetaData().getDriverName().startsWith("MySQL Connector")
        ? Integer.MIN_VALUE
        : PAGE;
  }
}
