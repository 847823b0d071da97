package dev.bloomery.example;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ScriptUtils;

/** The tables of a database that was in use before any instance started. */
final class Schema {
  private Schema() {}

  /** Creates them, with customers whose ids count from 1. */
  static void create(String url, int customers) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      ScriptUtils.executeSqlScript(connection, new ClassPathResource("schema.sql"));
      try (PreparedStatement insert =
          connection.prepareStatement("insert into customer (email) values (?)")) {
        for (int i = 0; i < customers; i++) {
          insert.setString(1, "old" + i + "@x.org");
          insert.addBatch();
        }
        insert.executeBatch();
      }
    }
  }
}
