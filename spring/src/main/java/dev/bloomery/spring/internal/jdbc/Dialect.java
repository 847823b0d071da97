package dev.bloomery.spring.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** The databases that a guard knows something about. */
enum Dialect {
  POSTGRESQL,
  MYSQL,
  H2,
  ORACLE,
  OTHER;

  static Dialect of(Connection connection) throws SQLException {
    return switch (connection.getMetaData().getDatabaseProductName()) {
      case "PostgreSQL" -> POSTGRESQL;
      case "MySQL", "MariaDB" -> MYSQL;
      case "H2" -> H2;
      case "Oracle" -> ORACLE;
      default -> OTHER;
    };
  }

  /**
   * Returns the least isolation level at which one query returns every row that was there
   * throughout. Where READ COMMITTED rests on locks, a row that moves can slip past a scan.
   */
  int isolationOfWholeScan() {
    return this == OTHER
        ? Connection.TRANSACTION_SERIALIZABLE
        : Connection.TRANSACTION_READ_COMMITTED;
  }
}
