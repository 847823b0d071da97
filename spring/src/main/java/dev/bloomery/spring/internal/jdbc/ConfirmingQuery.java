package dev.bloomery.spring.internal.jdbc;

import dev.bloomery.guard.LookupGuard.Confirmer;
import dev.bloomery.spring.internal.config.BloomeryProperties.Guard;
import dev.bloomery.spring.internal.config.Declaration;
import dev.bloomery.spring.internal.config.SetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Confirms misses by SQL: {@code guard.confirm-query}, or else one derived from {@code
 * guard.query}. Before its first use it makes sure that the query would hide no row.
 */
public final class ConfirmingQuery<K> implements Confirmer<K> {
  private static final String OWN_QUERY = "guard.confirm-query";

  private record Checked(KeyListSql sql, Dialect dialect) {}

  private final Declaration declared;
  private final Guard given;
  private final GuardDatabase database;
  private final @Nullable KeyListSql own;
  private volatile @Nullable Checked checked;

  public ConfirmingQuery(Declaration declared, GuardDatabase database) {
    this.declared = declared;
    this.given = Objects.requireNonNull(declared.guard).given();
    this.database = database;
    String text = given.confirmQuery();
    this.own = text == null ? null : declared.read(OWN_QUERY, () -> new KeyListSql(text));
  }

  @Override
  public List<@Nullable Object> existing(List<K> keys) throws SQLException {
    try (Connection connection = database.connect()) {
      try {
        Checked known = checked;
        Checked query = known == null ? check(connection) : known;
        return query.sql.run(connection, query.dialect, keys);
      } finally {
        endSnapshot(connection);
      }
    }
  }

  /**
   * Looks at the database as it is now, for what the guard relies on: this query, or the scan if it
   * trusts its filter.
   *
   * @throws SetupException if that could hide a row
   * @throws SQLException if the database or the table is not there
   */
  public void check() throws SQLException {
    try (Connection connection = database.connect()) {
      try {
        if (given.confirm()) {
          check(connection);
        } else if (given.query() != null) {
          checkTrustedScan(connection, KeyColumn.of(connection, given.query()));
        }
      } catch (SetupException unsafe) {
        checked = null;
        throw unsafe;
      } finally {
        endSnapshot(connection);
      }
    }
  }

  private static void endSnapshot(Connection connection) throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
    }
  }

  private Checked check(Connection connection) throws SQLException {
    Dialect dialect = Dialect.of(connection);
    Checked query;
    if (own != null) {
      query = new Checked(own, dialect);
      checkOwnQuery(connection, query);
    } else {
      KeyColumn column = KeyColumn.of(connection, Objects.requireNonNull(given.query()));
      query = new Checked(column.confirmingQuery(), dialect);
      checkVisibility(connection, "guard.query", column);
      checkEquality(connection, column);
      checkFindsAKey(connection, query, column);
    }
    checked = query;
    return query;
  }

  private void checkOwnQuery(Connection connection, Checked query) throws SQLException {
    checkVisibility(connection, OWN_QUERY, KeyColumn.of(connection, query.sql.forNoKeys()));
    String scan = given.query();
    if (scan != null) {
      checkFindsAKey(connection, query, KeyColumn.of(connection, scan));
    }
  }

  private void checkTrustedScan(Connection connection, KeyColumn column) throws SQLException {
    checkVisibility(connection, "guard.query", column);
    if (declared.keys.isExactText() && column.isText() && column.ignoresCase(connection)) {
      throw declared.wrong(
          "equality", "the column ignores case, and the filter does not", "Set it to folded.");
    }
  }

  private void checkVisibility(Connection connection, String property, KeyColumn column)
      throws SQLException {
    Dialect dialect = Dialect.of(connection);
    if (dialect == Dialect.POSTGRESQL && column.isUnderRowSecurity(connection)) {
      throw declared.wrong(
          property,
          "row-level security hides rows from the guard that a lookup may see",
          "List the keys from a view whose owner the policies do not apply to.");
    }
    boolean listsTables = dialect != Dialect.OTHER && dialect != Dialect.ORACLE;
    String table = listsTables ? column.tableInSeveralSchemas(connection) : null;
    if (table != null) {
      throw declared.wrong(
          property,
          "several schemas have a table '" + table + "', and the guard would see only one",
          "Name its schema. With a schema for each tenant, list the keys of them all.");
    }
  }

  private void checkEquality(Connection connection, KeyColumn column) throws SQLException {
    if (column.isText() && Number.class.isAssignableFrom(declared.keys.type())) {
      throw declared.wrong(
          "keys",
          "the column holds text, where 7 and 007 are two keys",
          "Set it to text, with equality: exact.");
    }
    if (declared.foldsCase() && !column.ignoresCase(connection)) {
      throw declared.wrong(
          OWN_QUERY,
          "the guard's keys ignore case and the column does not, so the guard cannot tell how the"
              + " lookup compares them",
          "Set it to SQL that compares as the lookup does, such as: select email from customer"
              + " where upper(email) in (upper(:keys)). If the lookup is exact, set keys to text"
              + " and equality to exact.");
    }
  }

  /** A key that is not found may just have been deleted, so it is looked for once more. */
  private void checkFindsAKey(Connection connection, Checked query, KeyColumn column)
      throws SQLException {
    Object value = column.anyValue(connection);
    Object key = declared.keys.tryConvert(value);
    if (key == null) {
      return;
    }
    String problem = "the confirming query does not find a key that guard.query lists";
    try {
      if (!query.sql.run(connection, query.dialect, List.of(key)).isEmpty()
          || !Objects.deepEquals(value, column.anyValue(connection))) {
        return;
      }
    } catch (SQLException failure) {
      problem = "the confirming query fails (" + failure.getMessage() + ")";
    }
    throw declared.wrong(
        OWN_QUERY, problem, "Set it to SQL such as: select id from customer where id in (:keys)");
  }
}
