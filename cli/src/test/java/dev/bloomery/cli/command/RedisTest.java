package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Keys;
import dev.bloomery.redis.JedisFilters;
import dev.bloomery.redis.RedisBloomFilter;
import dev.bloomery.redis.testing.RedisCluster;
import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.testing.Prerequisites;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClient;

class RedisTest extends ProcessFixture {
  private static final String PASSWORD = "s3cret+word";

  private static String url(String login, int port) {
    return "redis://" + login + RedisServer.HOST + ":" + port + "/{a}b";
  }

  private void exercise(String url) {
    run("check " + url + " -k 1").failsSaying("{a}b");
    assertThat(run("dedupe -n 1M --state " + url, "a\nb\na\n").ok()).isEqualTo("a\nb\n");
    assertThat(run("dedupe --state " + url, "b\nc\n").ok()).isEqualTo("c\n");
    run("build -o " + url).failsSaying("--force");
    run("build --force -n 1M -o " + url, lines(0, 1000)).ok();
    run("add " + url, lines(1000, 2000)).ok();
    assertThat(run("check " + url, "a\n" + lines(0, 3000)).ok()).isEqualTo(lines(0, 2000));
    assertThat(info(url).get("estimated_keys").getAsLong()).isBetween(1950L, 2050L);
    run("verify " + url).ok();
    run("build -n 1M -o ~/local", lines(0, 2000)).ok();
    run("copy " + url + " ~/down").ok();
    assertThat(file("down")).hasSameBinaryContentAs(file("local"));
    run("copy ~/down " + url + "2").ok();
    assertThat(run("check -c " + url + "2", lines(0, 3000)).ok()).isEqualTo("2000\n");
    run("build --kind cuckoo -o " + url + "3").failsSaying("cannot be kept in Redis", "scalable");
  }

  @Test
  void worksOnOneServerAndReportsALostPart() {
    try (RedisServer server = RedisServer.start();
        Jedis admin = server.connect()) {
      String url = url("", server.port());
      exercise(url);
      run("check " + url + "?db=1 -k 1").failsSaying("{a}b");
      admin.keys("*").stream()
          .filter(key -> admin.type(key).equals("string") && admin.strlen(key) > 100_000)
          .forEach(admin::del);
      run("check " + url + " -k 1").failsSaying("lost");
      run("verify " + url).failsSaying("lost");
    }
  }

  @Test
  void mergesIntoALiveFilterInPlace() {
    try (RedisServer server = RedisServer.start();
        RedisClient client = RedisClient.create(RedisServer.HOST, server.port())) {
      String url = url("", server.port());
      String alias = url.replace(RedisServer.HOST, "localhost");
      run("build -n 100k -o " + url, "a\n").ok();
      run("build -n 100k -o ~/extra", "b\n").ok();
      RedisBloomFilter<String> live = JedisFilters.using(client).open("{a}b", Keys.STRING);
      live.expireAfter(Duration.ofHours(1));
      AtomicBoolean merging = new AtomicBoolean(true);
      CompletableFuture<Integer> added =
          CompletableFuture.supplyAsync(
              () -> {
                int count = 0;
                while (merging.get() && count < 90_000) {
                  live.add(Integer.toString(count++));
                }
                return count;
              });
      run("merge --force -o " + url + " ~/extra " + alias).ok();
      run("copy --force " + alias + " " + url).warnsSaying("one filter");
      merging.set(false);
      assertThat(run("check -v " + url, "a\nb\nc\n" + lines(0, added.join())).ok())
          .isEqualTo("c\n");
      assertThat(live.expiry()).isPresent();
      run("copy --force ~/extra " + url).warnsSaying("was to expire");
    }
  }

  @Test
  void needsFewRightsAndNamesTheOneThatIsMissing() {
    try (RedisServer server = RedisServer.start();
        Jedis admin = server.connect()) {
      admin.aclSetUser(
          "job", "on", "nopass", "~bloomery:*", "+@read", "+@write", "+@scripting", "+time");
      admin.aclSetUser("default", "-@read", "-@write", "-@scripting");
      String url = url("job:@", server.port());
      exercise(url);
      Result result = run("info " + url + "?db=1");
      result.failsSaying("refused to select the database", "NOPERM");
      assertThat(result.err()).doesNotContain("PASSWORD");
    }
  }

  @Test
  void storesNothingUnderAnAmbiguousUrl() {
    try (RedisServer server = RedisServer.start();
        Jedis admin = server.connect()) {
      String base = "valkey://" + RedisServer.HOST + ":" + server.port();
      run("build -o " + base + "/2/seen", "a\n").failsSaying("ambiguous", "?db=2", "?db=0");
      Result result = run("build -o " + base + "/s3cret@" + RedisServer.HOST + "/f", "a\n");
      result.failsSaying("%2F", "%40");
      assertThat(result.err()).doesNotContain("s3cret", Integer.toString(server.port()));
      assertThat(admin.dbSize()).isZero();
      run("build -o " + base + "/2/a%40b?db=0", "a\n").ok();
      assertThat(admin.exists("bloomery:2/a@b")).isTrue();
    }
  }

  @Test
  void presentsAClientCertificate() throws Exception {
    Prerequisites.program("openssl");
    String script =
        """
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert \\
          -subj /CN=test -addext subjectAltName=IP:127.0.0.1
        openssl pkcs12 -export -in cert -inkey key -out store -passout pass:secret
        """;
    Process openssl = start(new ProcessBuilder("sh", "-ec", script).directory(folder.toFile()));
    assertThat(finish(openssl).exit()).isZero();
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    try (RedisServer unused =
        RedisServer.start(
            arguments(
                "--tls-port "
                    + port
                    + " --tls-cert-file ~/cert --tls-key-file ~/key --tls-ca-cert-file ~/cert"))) {
      String line = "build -o " + url("", port).replace("redis:", "rediss:") + " /dev/null";
      String trust = "-Djavax.net.ssl.trustStore=" + file("store");
      String trustPassword = "-Djavax.net.ssl.trustStorePassword=secret";
      finish(start(prepare(line, trust, trustPassword))).failsSaying("keyStore");
      finish(
              start(
                  prepare(
                      line,
                      trust,
                      trustPassword,
                      trust.replace("trustS", "keyS"),
                      trustPassword.replace("trustS", "keyS"))))
          .ok();
    }
  }

  @Test
  void findsAClusterByItself() {
    try (RedisCluster cluster = RedisCluster.start()) {
      exercise(url("", cluster.port()));
    }
  }

  @Test
  void takesAPasswordAndNeverPrintsIt() throws Exception {
    try (RedisServer server = RedisServer.start("--requirepass", PASSWORD)) {
      String plain = url("", server.port());
      String withPassword = url(":" + PASSWORD + "@", server.port());
      run("build -o " + plain).failsSaying("BLOOMERY_REDIS_PASSWORD");
      run("build -o " + withPassword, "a\n").ok();
      for (String line :
          List.of(
              "build -o " + withPassword,
              "verify " + withPassword,
              "info ~/f " + withPassword,
              "dedupe " + withPassword,
              "verify " + withPassword.replace("redis:", "valkey:"),
              "dedupe " + withPassword.replace("redis:", "valkey:"),
              "build -o " + withPassword.replace("redis:", "other:"),
              "build -o " + withPassword.replace("redis://", "app").replace("/{a}b", ""),
              "info " + url("nobody:" + PASSWORD + "@", server.port()))) {
        Result result = run(line);
        assertThat(result.out() + result.err()).isNotEmpty().doesNotContain("s3cret");
      }
      environment.put("BLOOMERY_REDIS_PASSWORD", PASSWORD);
      // Only a process of its own shows that the client logs nothing.
      finish(start(prepare("check " + plain + " -k a"))).ok();
    }
  }
}
