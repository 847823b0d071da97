package dev.bloomery.example;

import static dev.bloomery.redis.testing.RedisServer.HOST;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.bloomery.spring.BloomeryAutoConfiguration;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;

/**
 * Requests for customers by id, on PostgreSQL, with no guard and with one of default settings. The
 * two take turns. The properties {@code warmRounds} and {@code rounds} shorten it.
 */
public final class RequestBenchmark {
  private static final int ROWS = 20_000;
  private static final int CONNECTIONS = 64;

  /** How many of the connections ask for present ids during a flood. */
  private static final int CUSTOMERS = 8;

  private static final int WARM_ROUNDS = Integer.getInteger("warmRounds", 15);
  private static final int ROUNDS = Integer.getInteger("rounds", 31);
  private static final long TURN_NANOS = MILLISECONDS.toNanos(500);

  private static final class Figures {
    final Samples queries = new Samples();
    final Samples missing = new Samples();
    final Samples present = new Samples();
    final Samples p99Micros = new Samples();
  }

  /** The nanoseconds that each request of a turn took, and that the turn did. */
  @SuppressWarnings("ArrayRecordComponent") // Turns are never compared.
  private record Turn(long[] present, long[] missing, long nanos) {
    double perSecond() {
      return (present.length + missing.length) * 1e9 / nanos;
    }
  }

  private final ExecutorService clients = Executors.newFixedThreadPool(CONNECTIONS);
  private final Instance plain;
  private final Instance guarded;

  private RequestBenchmark(Instance plain, Instance guarded) {
    this.plain = plain;
    this.guarded = guarded;
  }

  public static void main(String[] arguments) throws Exception {
    String off = "spring.autoconfigure.exclude=" + BloomeryAutoConfiguration.class.getName();
    try (Postgres postgres = new Postgres()) {
      Schema.create(postgres.url(), ROWS);
      postgres.psql("vacuum analyze customer", "");
      try (Instance plain = start(postgres, off);
          Instance guarded = start(postgres)) {
        guarded.awaitRejecting();
        new RequestBenchmark(plain, guarded).run();
      }
    }
  }

  private static Instance start(Postgres postgres, String... more) {
    List<String> properties = new ArrayList<>(List.of(more));
    properties.add("spring.datasource.url=" + postgres.url());
    properties.add("server.tomcat.max-keep-alive-requests=-1");
    return new Instance(properties);
  }

  private void run() throws Exception {
    Figures without = new Figures();
    Figures with = new Figures();
    try {
      for (int round = -WARM_ROUNDS; round < 0; round++) {
        // Few connections leave time to the compiler.
        int connections = round < -2 ? 2 : CONNECTIONS;
        for (Instance service : List.of(plain, guarded, plain, guarded, plain, guarded)) {
          turn(service, connections / 2, connections / 2);
        }
      }
      for (int round = 0; round < ROUNDS; round++) {
        boolean plainFirst = round % 2 == 0;
        measure(plainFirst ? plain : guarded, plainFirst ? without : with);
        measure(plainFirst ? guarded : plain, plainFirst ? with : without);
      }
    } finally {
      clients.shutdown();
    }
    System.out.println("| Measure | No guard | Guard | Ratio |");
    System.out.println("|---|--:|--:|--:|");
    print("Queries for each 1,000 requests for missing ids", without.queries, with.queries);
    print("Requests a second for missing ids", without.missing, with.missing);
    print("Requests a second for present ids", without.present, with.present);
    print("µs for a present id during a flood, p99", without.p99Micros, with.p99Micros);
  }

  private void measure(Instance service, Figures figures) throws Exception {
    long before = queriesOf(service);
    Turn missing = turn(service, 0, CONNECTIONS);
    figures.queries.add(1000.0 * (queriesOf(service) - before) / missing.missing.length);
    figures.missing.add(missing.perSecond());
    figures.present.add(turn(service, CONNECTIONS, 0).perSecond());
    long[] times = turn(service, CUSTOMERS, CONNECTIONS - CUSTOMERS).present;
    Arrays.sort(times);
    figures.p99Micros.add(times[(int) (0.99 * times.length)] / 1e3);
  }

  private long queriesOf(Instance service) {
    return service.statements()
        + (service.equals(guarded) ? service.guard("customer-ids").stats().confirmingQueries() : 0);
  }

  /** Has so many connections ask for present ids, and so many for missing ones. */
  private Turn turn(Instance service, int present, int missing) throws Exception {
    long start = System.nanoTime();
    long end = start + TURN_NANOS;
    List<Callable<long[]>> all = new ArrayList<>();
    all.addAll(Collections.nCopies(present, () -> request(service.port, 1, 200, end)));
    all.addAll(Collections.nCopies(missing, () -> request(service.port, ROWS + 1, 404, end)));
    List<Future<long[]>> times = clients.invokeAll(all);
    long nanos = System.nanoTime() - start;
    return new Turn(
        joined(times.subList(0, present)), joined(times.subList(present, all.size())), nanos);
  }

  private static long[] joined(List<Future<long[]>> parts) throws Exception {
    LongStream.Builder all = LongStream.builder();
    for (Future<long[]> part : parts) {
      LongStream.of(part.get()).forEach(all);
    }
    return all.build().toArray();
  }

  /**
   * It speaks HTTP itself, since a client library would take more of the cores than the service.
   */
  private static long[] request(int port, long firstId, int status, long end) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      var reply = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
      LongStream.Builder times = LongStream.builder();
      for (long sent; (sent = System.nanoTime()) - end < 0; ) {
        long id = firstId + ThreadLocalRandom.current().nextInt(ROWS);
        String request = "GET /customers/" + id + " HTTP/1.1\r\nHost: " + HOST + "\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(US_ASCII));
        String first = reply.readLine();
        if (!first.startsWith("HTTP/1.1 " + status)) {
          throw new IOException("customer " + id + " gave " + first);
        }
        skipRest(reply);
        times.add(System.nanoTime() - sent);
      }
      return times.build().toArray();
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

  private static void print(String measure, Samples without, Samples with) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %s | %.2f |%n",
        measure,
        without,
        with,
        with.over(without).median());
  }
}
