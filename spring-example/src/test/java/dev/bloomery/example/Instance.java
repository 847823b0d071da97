package dev.bloomery.example;

import static dev.bloomery.redis.testing.RedisServer.HOST;

import dev.bloomery.guard.LookupGuard;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.redis.testing.RedisServer;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The service, running in this process on a free port. */
final class Instance implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final ConfigurableApplicationContext context;
  final int port;

  Instance(List<String> properties) {
    context =
        SpringApplication.run(
            CustomerService.class,
            Stream.concat(
                    Stream.of("server.port=0", "spring.main.banner-mode=off"), properties.stream())
                .map(property -> "--" + property)
                .toArray(String[]::new));
    port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
  }

  /** Returns the properties of an instance whose filters are in Redis. */
  static List<String> sharing(String database, RedisServer redis) {
    return List.of(
        "spring.profiles.active=shared",
        "database=" + database,
        "redis=redis://" + HOST + ":" + redis.port());
  }

  /** Returns the same settings for both guards. */
  static List<String> ofGuards(String... settings) {
    return Stream.of("customer-ids", "customer-emails")
        .flatMap(name -> Stream.of(settings).map(it -> "bloomery.filters." + name + ".guard." + it))
        .toList();
  }

  <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  LookupGuard<?> guard(String name) {
    return context.getBean(name, LookupGuard.class);
  }

  /** Counts what Hibernate has sent to the database since this was first called. */
  long statements() {
    var statistics = bean(EntityManagerFactory.class).unwrap(SessionFactory.class).getStatistics();
    statistics.setStatisticsEnabled(true);
    return statistics.getPrepareStatementCount();
  }

  void awaitRejecting() {
    Customers customers = bean(Customers.class);
    awaitRejecting(guard("customer-ids"), () -> customers.findById(-1L));
    awaitRejecting(guard("customer-emails"), () -> customers.findFirstByEmailIgnoreCase("nobody"));
  }

  private static void awaitRejecting(LookupGuard<?> guard, Runnable lookup) {
    long before = guard.stats().rejected();
    Await.until(
        "the guard rejects",
        () -> {
          lookup.run();
          return guard.stats().rejected() > before;
        });
  }

  HttpResponse<String> get(String path) throws IOException, InterruptedException {
    return send("GET", path);
  }

  HttpResponse<String> post(String path) throws IOException, InterruptedException {
    return send("POST", path);
  }

  private HttpResponse<String> send(String method, String path)
      throws IOException, InterruptedException {
    return HTTP.send(
        HttpRequest.newBuilder(URI.create("http://" + HOST + ":" + port + path))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  @Override
  public void close() {
    context.close();
  }
}
