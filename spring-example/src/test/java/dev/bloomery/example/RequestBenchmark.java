package dev.bloomery.example;

import static dev.bloomery.redis.testing.RedisServer.HOST;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.bloomery.guard.GuardStats;
import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.spring.BloomeryAutoConfiguration;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;

/** Requests per second for customers by id, with and without a guard. The setups take turns. */
public final class RequestBenchmark {
  private static final int ROWS = 20_000;
  private static final int CONNECTIONS = 8;
  private static final int WARM_ROUNDS = 8;
  private static final int ROUNDS = 5;
  private static final long TURN_NANOS = MILLISECONDS.toNanos(500);

  private record Setup(
      String database, String guard, Instance service, Samples missing, Samples present) {}

  private final List<Setup> setups = new ArrayList<>();
  private final ExecutorService clients = Executors.newFixedThreadPool(CONNECTIONS);

  private RequestBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    RequestBenchmark benchmark = new RequestBenchmark();
    try (RedisServer forH2 = RedisServer.start();
        RedisServer forPostgres = RedisServer.start();
        Postgres postgres = new Postgres()) {
      try {
        benchmark.start("H2, embedded", "jdbc:h2:mem:all;DB_CLOSE_DELAY=-1;USER=sa", forH2);
        benchmark.start("PostgreSQL", postgres.url(), forPostgres);
        benchmark.measure();
        benchmark.print();
      } finally {
        benchmark.clients.shutdown();
        benchmark.setups.forEach(setup -> setup.service.close());
      }
    }
  }

  private void start(String database, String url, RedisServer redis) throws Exception {
    Schema.create(url, ROWS);
    List<String> shared = Instance.sharing(url, redis);
    String off = "spring.autoconfigure.exclude=" + BloomeryAutoConfiguration.class.getName();
    start(database, "none", shared, List.of(off));
    start(database, "heap", List.of("spring.datasource.url=" + url), List.of()).awaitRejecting();
    start(database, "Redis", shared, Instance.ofGuards("grace=100ms", "timeout=5s"))
        .awaitRejecting();
  }

  private Instance start(String database, String guard, List<String> home, List<String> more) {
    List<String> properties = new ArrayList<>(home);
    properties.addAll(more);
    properties.add("server.tomcat.max-keep-alive-requests=-1");
    Instance service = new Instance(properties);
    setups.add(new Setup(database, guard, service, new Samples(), new Samples()));
    return service;
  }

  private void measure() throws Exception {
    for (int round = -WARM_ROUNDS; round < ROUNDS; round++) {
      for (Setup setup : setups) {
        long unguarded = unguardedLookups(setup);
        // One connection leaves a core to the compiler.
        int connections = round < -1 ? 1 : CONNECTIONS;
        double missing = perSecond(setup.service, connections, ROWS + 1, 404);
        double present = perSecond(setup.service, connections, 1, 200);
        if (round >= 0) {
          if (unguardedLookups(setup) != unguarded) {
            throw new IllegalStateException("the guard was out of action in " + setup);
          }
          setup.missing.add(missing);
          setup.present.add(present);
        }
      }
    }
  }

  private static long unguardedLookups(Setup setup) {
    if (setup.guard.equals("none")) {
      return 0;
    }
    GuardStats stats = setup.service.guard("customer-ids").stats();
    return stats.notLoaded() + stats.failedOpen();
  }

  private double perSecond(Instance service, int connections, long firstId, int status)
      throws Exception {
    long start = System.nanoTime();
    Callable<Long> client = () -> request(service.port, firstId, status, start + TURN_NANOS);
    long requests = 0;
    for (Future<Long> count : clients.invokeAll(Collections.nCopies(connections, client))) {
      requests += count.get();
    }
    return requests * 1e9 / (System.nanoTime() - start);
  }

  /**
   * It speaks HTTP itself, since a client library would take more of the cores than the service.
   */
  private static long request(int port, long firstId, int status, long end) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      var reply = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
      long count = 0;
      for (; System.nanoTime() - end < 0; count++) {
        long id = firstId + ThreadLocalRandom.current().nextInt(ROWS);
        String request = "GET /customers/" + id + " HTTP/1.1\r\nHost: " + HOST + "\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(US_ASCII));
        String first = reply.readLine();
        if (!first.startsWith("HTTP/1.1 " + status)) {
          throw new IOException("customer " + id + " gave " + first);
        }
        skipRest(reply);
      }
      return count;
    }
  }

  private static void skipRest(BufferedReader reply) throws IOException {
    boolean chunked = false;
    long length = 0;
    for (String header = reply.readLine(); !header.isEmpty(); header = reply.readLine()) {
      chunked |= header.equals("Transfer-Encoding: chunked");
      if (header.startsWith("Content-Length: ")) {
        length = Long.parseLong(header.substring("Content-Length: ".length()));
      }
    }
    reply.skip(length);
    while (chunked) {
      chunked = !reply.readLine().equals("0");
      reply.readLine();
    }
  }

  private void print() {
    System.out.println(
        "| Database | Guard | Missing ids, requests/s | Ratio | Present ids, requests/s | Ratio |");
    System.out.println("|---|---|--:|--:|--:|--:|");
    Setup plain = null;
    for (Setup setup : setups) {
      plain = setup.guard.equals("none") ? setup : plain;
      System.out.printf(
          Locale.ROOT,
          "| %s | %s | %s | %.2f | %s | %.2f |%n",
          setup.database,
          setup.guard,
          setup.missing,
          setup.missing.median() / plain.missing.median(),
          setup.present,
          setup.present.median() / plain.present.median());
    }
  }
}
