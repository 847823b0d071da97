package dev.bloomery.spring.internal.jdbc;

import static org.springframework.util.StringUtils.countOccurrencesOf;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A query with {@code in (:keys)}, which stands for a list of bound parameters. Functions around
 * the placeholder, as in {@code in (lower(:keys))}, apply to each.
 */
final class KeyListSql {
  private static final Pattern LIST =
      Pattern.compile("(?i)\\bin\\s*\\(\\s*((?:[\\w.]+\\s*\\(\\s*)*):keys((?:\\s*\\))+)");

  /** Lists are padded to these lengths, so that the database plans few statements. */
  private static final int[] LENGTHS = {1, 4, 16, 32, 64, 256, 1000};

  /** It frees the connection of a query that every lookup has long since given up on. */
  private static final int QUERY_SECONDS = 30;

  private final String template;
  private final long lists;
  private final Map<Integer, String> byLength = new ConcurrentHashMap<>();

  KeyListSql(String template) {
    this.template = template;
    this.lists = LIST.matcher(template).results().count();
    if (lists == 0) {
      throw new IllegalArgumentException(
          "it lacks 'in (:keys)', as in: select id from customer where id in (:keys)");
    }
  }

  /** Returns the query with no parameters, to learn what it reads. */
  String forNoKeys() {
    return template.replace(":keys", "null");
  }

  /** Returns the first column of the rows for at most 1,000 keys. */
  List<@Nullable Object> run(Connection connection, Dialect dialect, List<?> keys)
      throws SQLException {
    int length = paddedLength(keys.size());
    try (PreparedStatement query =
        connection.prepareStatement(byLength.computeIfAbsent(length, this::expand))) {
      query.setQueryTimeout(QUERY_SECONDS);
      for (int i = 0; i < lists * length; i++) {
        bind(query, i + 1, keys.get(Math.min(i % length, keys.size() - 1)), dialect);
      }
      List<@Nullable Object> values = new ArrayList<>();
      ResultSet rows = query.executeQuery();
      while (rows.next()) {
        values.add(rows.getObject(1));
      }
      return values;
    }
  }

  private static int paddedLength(int keys) {
    for (int length : LENGTHS) {
      if (length >= keys) {
        return length;
      }
    }
    return keys;
  }

  private String expand(int length) {
    return LIST.matcher(template)
        .replaceAll(
            list -> {
              int calls = countOccurrencesOf(list.group(1), "(");
              String item = list.group(1) + "?" + ")".repeat(calls);
              String rest = ")".repeat(Math.max(0, countOccurrencesOf(list.group(2), ")") - calls));
              return Matcher.quoteReplacement(
                  "in (" + String.join(",", Collections.nCopies(length, item)) + rest);
            });
  }

  private static void bind(PreparedStatement query, int index, Object key, Dialect dialect)
      throws SQLException {
    if (!(key instanceof String || key instanceof UUID)) {
      query.setObject(index, key);
    } else if (dialect == Dialect.POSTGRESQL) {
      // Untyped, it takes the column's type and so its equality: citext, char(n) or uuid.
      query.setObject(index, key.toString(), Types.OTHER);
    } else {
      query.setString(index, key.toString());
    }
  }
}
