package dev.bloomery.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomery.guard.GuardStats;
import dev.bloomery.testing.Threads;
import java.sql.Connection;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** What a guard does on every database, beside a pool of one connection. */
abstract class ConfirmingContract extends Fixture {
  @AutoClose final HikariDataSource pool = new HikariDataSource();
  JdbcTemplate outside;

  abstract String url();

  abstract String caseBlindText();

  abstract String exactCollation();

  static class Rows {
    private final JdbcTemplate sql;

    Rows(DataSource database) {
      sql = new JdbcTemplate(database);
    }

    @GuardedLookup(value = "g", key = "#key")
    public boolean has(String condition, Object key) {
      return !sql.queryForList("select id from thing where " + condition, key).isEmpty();
    }
  }

  @BeforeEach
  void createTable() {
    pool.setJdbcUrl(url());
    pool.setMaximumPoolSize(1);
    pool.setAutoCommit(false);
    outside = new JdbcTemplate(new DriverManagerDataSource(url()));
    outside.execute("drop table if exists thing");
    outside.execute(
        "create table thing (id bigint primary key, email %1$s, name varchar(99) %2$s, code char(8) %2$s, uid char(36))"
            .formatted(caseBlindText(), exactCollation()));
    insert(1, "old");
  }

  private void insert(long id, String text) {
    outside.update(
        "insert into thing values (?, ?, ?, ?, ?)",
        id,
        text,
        text,
        text,
        "%08d-0000-0000-0000-000000000000".formatted(id));
  }

  ApplicationContext guard(String column, String properties) {
    return start(
        "g.guard.confirm-timeout=1min g.rate=1e-9 g.capacity=1k g.guard.query=select~%s~from~thing; %s"
            .formatted(column, properties),
        beans ->
            beans.registerBean(DataSource.class, () -> pool, bean -> bean.setDestroyMethodName("")),
        Rows.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          id    | g.keys=long       | id = ?    | 2    | 3
          id    | g.equality=exact  | id = ?    | 2    | 3
          name  | g.equality=exact  | name = ?  | it's | IT'S
          email | g.equality=folded | email = ? | IT'S | other
          email | g.equality=exact  | email = ? | OLD  | other
          code  | g.equality=exact  | code = ?  | it's | other
          uid   | g.keys=uuid       | uid = ?   | 00000002-0000-0000-0000-000000000000 | 00000003-0000-0000-0000-000000000000
          name  | g.equality=folded g.guard.confirm-query=select~name~from~thing~where~lower(name)~in~(lower(:keys)) | lower(name) = lower(?) | IT'S | other
          """)
  void findsARowThatWasWrittenBehindItsBack(
      String column, String properties, String condition, String present, String absent) {
    ApplicationContext context = loaded(guard(column, properties));
    Rows rows = context.getBean(Rows.class);
    assertThat(rows.has(condition, absent)).isFalse();
    insert(2, "it's");
    assertThat(rows.has(condition, present)).isTrue();
    assertThat(rows.has(condition, absent)).isFalse();
    assertThat(guard(context).stats().rejected()).isEqualTo(2);

    long queries = guard(context).stats().confirmingQueries();
    assertThat(rows.has(condition, present)).isTrue();
    assertThat(guard(context).stats().confirmingQueries()).isEqualTo(queries);
  }

  @Test
  void trustsAFilterOfPaddedKeys() {
    String trusting = "g.equality=exact g.guard.confirm=false g.guard.single-instance=true";
    Rows rows = loaded(guard("code", trusting)).getBean(Rows.class);
    assertThat(rows.has("code = ?", "old")).isTrue();
    assertThat(rows.has("code = ?", "old     ")).isTrue();
  }

  @Test
  void answersAFloodWithFewQueriesAndNoConnectionOfThePool() throws Exception {
    ApplicationContext context = loaded(guard("id", "g.keys=long g.guard.confirm-every=20ms"));
    Rows rows = context.getBean(Rows.class);
    try (Connection onlyOne = pool.getConnection()) {
      Threads.race(
          40,
          thread -> {
            for (long i = 1; i <= 10; i++) {
              assertThat(rows.has("id = ?", 100 * i + thread)).isFalse();
            }
          });
    }
    GuardStats stats = guard(context).stats();
    assertThat(stats.rejected()).isEqualTo(400);
    assertThat(stats.confirmingQueries()).isLessThan(200);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name  | g.equality=folded | the column does not
          name  | g.keys=email      | the column does not
          name  | g.keys=long       | 7 and 007
          id    | g.keys=long g.guard.confirm-query=select~id~from~thing~where~-id~in~(:keys) | does not find
          email | g.equality=exact g.guard.confirm=false g.guard.single-instance=true | Set it to folded
          """)
  void doesNotStartWhereItCouldHideARow(String column, String properties, String problem) {
    assertThatThrownBy(() -> guard(column, properties)).hasStackTraceContaining(problem);
  }

  @Test
  void doesNotStartOnOneOfSeveralSchemasUnlessItIsNamed() {
    outside.execute("create schema tenant");
    outside.execute("create table tenant.thing (id bigint)");
    try {
      assertThatThrownBy(() -> guard("id", "g.keys=long")).hasStackTraceContaining("each tenant");
      loaded(guard("id", "g.keys=long g.guard.query=select~id~from~tenant.thing"));
    } finally {
      outside.execute("drop table tenant.thing");
      outside.execute("drop schema tenant");
    }
  }
}
