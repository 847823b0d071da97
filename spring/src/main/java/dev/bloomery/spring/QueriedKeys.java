package dev.bloomery.spring;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** The first column of a query, read a page at a time. */
record QueriedKeys(DataSource database, String query) implements KeySource<Object> {
  private static final int PAGE = 10_000;

  @Override
  public void forEachKey(Consumer<Object> keys) throws SQLException {
    // It is not marked read-only, which is how data sources pick a replica.
    try (Connection connection = database.getConnection()) {
      boolean autoCommit = connection.getAutoCommit();
      // Outside a transaction, PostgreSQL's driver fetches all rows at once.
      connection.setAutoCommit(false);
      try (Statement statement = connection.createStatement()) {
        statement.setFetchSize(PAGE);
        ResultSet rows = statement.executeQuery(query);
        while (rows.next()) {
          keys.accept(rows.getObject(1));
        }
      } finally {
        connection.rollback();
        connection.setAutoCommit(autoCommit);
      }
    }
  }
}
