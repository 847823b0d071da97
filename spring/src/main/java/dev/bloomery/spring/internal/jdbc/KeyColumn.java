package dev.bloomery.spring.internal.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The first column of a guard's query, and what the database tells of it.
 *
 * @param rows the query as a table named {@code k}
 * @param name the column of that table, quoted
 */
record KeyColumn(String rows, String name, boolean isText) {
  private static final Pattern UNQUALIFIED_TABLE =
      Pattern.compile("(?i)\\b(?:from|join)\\s+[\"`]?(\\w++)[\"`]?+(?!\\s*[.(])");
  private static final String INSUFFICIENT_PRIVILEGE = "42501";

  static KeyColumn of(Connection connection, String query) throws SQLException {
    // The line break ends a comment.
    String rows = "(" + query.replaceFirst("[;\\s]+$", "") + "\n) k";
    String quote = connection.getMetaData().getIdentifierQuoteString().strip();
    try (Statement sql = connection.createStatement()) {
      ResultSetMetaData columns =
          sql.executeQuery("select * from " + rows + " where 1 = 0").getMetaData();
      return new KeyColumn(
          rows,
          "k." + quote + columns.getColumnLabel(1).replace(quote, quote + quote) + quote,
          columns.getColumnClassName(1).equals(String.class.getName()));
    }
  }

  KeyListSql confirmingQuery() {
    return new KeyListSql("select %s from %s where %s in (:keys)".formatted(name, rows, name));
  }

  /** Returns one of its values, or null if there is none. */
  @Nullable Object anyValue(Connection connection) throws SQLException {
    try (Statement sql = connection.createStatement()) {
      sql.setMaxRows(1);
      ResultSet row =
          sql.executeQuery("select %s from %s where %s is not null".formatted(name, rows, name));
      return row.next() ? row.getObject(1) : null;
    }
  }

  /** In a union with the column, a literal takes on its type and collation. */
  boolean ignoresCase(Connection connection) throws SQLException {
    String letters =
        "select %s as c from %s where 1 = 0 union all select 'a'".formatted(name, rows);
    try (Statement sql = connection.createStatement()) {
      ResultSet row =
          sql.executeQuery("select case when t.c = 'A' then 1 else 0 end from (" + letters + ") t");
      return row.next() && row.getInt(1) == 1;
    }
  }

  /** With row security off, PostgreSQL refuses a query that a policy would have filtered. */
  boolean isUnderRowSecurity(Connection connection) throws SQLException {
    boolean autoCommit = connection.getAutoCommit();
    connection.setAutoCommit(false);
    try (Statement sql = connection.createStatement()) {
      sql.execute("set local row_security = off");
      sql.execute("select 1 from " + rows + " limit 0");
      return false;
    } catch (SQLException refusal) {
      if (INSUFFICIENT_PRIVILEGE.equals(refusal.getSQLState())) {
        return true;
      }
      throw refusal;
    } finally {
      connection.rollback();
      connection.setAutoCommit(autoCommit);
    }
  }

  /** Returns a table that the query names without its schema, although several have one. */
  @Nullable String tableInSeveralSchemas(Connection connection) throws SQLException {
    try (PreparedStatement schemas =
        connection.prepareStatement(
            "select count(distinct table_schema) from information_schema.tables"
                + " where lower(table_name) = ? and lower(table_schema) not in"
                + " ('information_schema', 'pg_catalog', 'mysql', 'performance_schema', 'sys')")) {
      for (Matcher table = UNQUALIFIED_TABLE.matcher(rows); table.find(); ) {
        schemas.setString(1, table.group(1).toLowerCase(Locale.ROOT));
        ResultSet count = schemas.executeQuery();
        if (count.next() && count.getInt(1) > 1) {
          return table.group(1);
        }
      }
      return null;
    }
  }
}
