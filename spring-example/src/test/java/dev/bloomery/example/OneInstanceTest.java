package dev.bloomery.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.redis.testing.Await;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.jdbc.core.JdbcTemplate;

/** The service as {@code run} starts it. */
@Timeout(180)
class OneInstanceTest {
  @Test
  void guardsAnEmbeddedDatabaseAndShowsItInActuator() throws Exception {
    try (Instance service = new Instance(Instance.ofGuards("confirm-timeout=1min"))) {
      service.awaitRejecting();
      assertThat(service.post("/customers?email=alice@x.org,bob@x.org").statusCode())
          .isEqualTo(200);
      service.bean(Customers.class).saveAndFlush(new Customer("carol@x.org"));
      service.bean(Customers.class).save(new Customer("dave@x.org"));
      assertThat(service.get("/customers/2").body()).contains("bob@x.org");
      assertThat(service.get("/customers/3").body()).contains("carol@x.org");
      assertThat(service.get("/customers/4").body()).contains("dave@x.org");
      assertThat(service.get("/customers?email=Alice@X.org").body()).contains("alice@x.org");

      long statements = service.statements();
      assertThat(service.get("/customers/99").statusCode()).isEqualTo(404);
      assertThat(service.get("/customers?email=Eve@X.org").statusCode()).isEqualTo(404);
      assertThat(service.bean(Customers.class).findAllById(List.of(98L, 99L))).isEmpty();
      assertThat(service.statements()).isEqualTo(statements);
      service.bean(JdbcTemplate.class).execute("insert into customer values (99, 'eve@x.org')");
      assertThat(service.bean(Customers.class).findAllById(List.of(98L, 99L))).hasSize(1);
      assertThat(service.get("/customers/99").statusCode()).isEqualTo(200);
      assertThat(service.get("/customers?email=Eve@X.org").statusCode()).isEqualTo(200);

      assertThat(service.post("/actuator/bloomery/customer-ids").statusCode()).isEqualTo(200);
      assertThat(service.post("/actuator/bloomery/other").statusCode()).isEqualTo(400);
      Await.until(
          "a guard is loaded",
          () -> service.get("/actuator/bloomery").body().contains("\"state\":\"guarding\""));
      assertThat(service.get("/actuator/health/bloomery").body()).contains("UP", "customer-emails");
      assertThat(service.get("/actuator/metrics/bloomery.guard.lookups").body())
          .contains("rejected", "customer-ids");
    }
  }
}
