package dev.bloomery.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.spring.internal.jdbc.GuardDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class OnMariaDbTest extends ConfirmingContract {
  @AutoClose private static MariaDb server;

  @BeforeAll
  static void startServer() throws IOException {
    server = new MariaDb();
  }

  @Override
  String url() {
    return server.url();
  }

  @Override
  String caseBlindText() {
    return "varchar(99) collate utf8mb4_general_ci";
  }

  @Override
  String exactCollation() {
    return "collate utf8mb4_bin";
  }

  /** A driver that read the whole result first would fail before it gave any key. */
  @Test
  void streamsItsKeys() {
    String failingLate =
        "select if(seq < 50000, seq, (select 1 from seq_1_to_2 s where s.seq < t.seq))"
            + " from seq_1_to_50000 t";
    List<Object> keys = new ArrayList<>();
    try (GuardDatabase database =
        new GuardDatabase(kept(guard("id", "g.keys=long")).declared, pool)) {
      assertThatThrownBy(() -> database.scan(failingLate, false, keys::add))
          .hasMessageContaining("more than 1 row");
    }
    assertThat(keys).hasSizeGreaterThan(40_000);
  }
}
