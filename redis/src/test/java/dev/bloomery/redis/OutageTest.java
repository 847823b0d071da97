package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.count;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.redis.Client.Link;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.redis.testing.LossyProxy;
import dev.bloomery.redis.testing.RedisCluster;
import dev.bloomery.redis.testing.RedisServer;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;

/** Restarts, failovers and lost replies, each on servers of its own. */
class OutageTest {
  @ParameterizedTest
  @EnumSource
  void waitsOutARestartThatLoadsSlowly(Client client) throws Exception {
    try (RedisServer server =
            RedisServer.start("--key-load-delay", "2000", "--rdbcompression", "no");
        Link link = client.standalone(server.port())) {
      RedisBloomFilter<String> filter =
          link.filters().retryingFor(Duration.ofMinutes(1)).create("f", Keys.STRING, 1_000, 1e-6);
      filter.add("saved");
      try (Jedis admin = server.connect()) {
        // A loading server answers its clients after every 2 MB.
        keys("ballast", 200).forEach(key -> admin.set(key, "x".repeat(64 * 1024)));
        admin.save();
      }
      server.kill();
      CompletableFuture<Boolean> add = filter.async().add("new");
      CompletableFuture<Boolean> lookup =
          CompletableFuture.supplyAsync(() -> filter.mightContain("saved"));
      server.restart();
      assertThat(add.join()).isTrue();
      assertThat(lookup.join()).isTrue();
      assertThat(filter.rolledBack()).isFalse();
    }
  }

  @Test
  void reportsAMissingPasswordAsARefusal() {
    try (RedisServer server = RedisServer.start();
        Jedis admin = server.connect();
        Link link = Client.JEDIS.standalone(server.port())) {
      RedisBloomFilter<String> filter = link.filters().create("f", Keys.STRING, 1_000, 0.01);
      admin.configSet("requirepass", "secret");
      admin.clientKill(
          redis.clients.jedis.params.ClientKillParams.clientKillParams()
              .type(redis.clients.jedis.args.ClientType.NORMAL));
      // The first call meets the dropped connection, after which an add's outcome could be unknown.
      assertThatThrownBy(() -> filter.mightContain("a")).hasMessageContaining("NOAUTH");
      assertThatExceptionOfType(RedisFilterException.class)
          .isThrownBy(() -> filter.add("a"))
          .matches(failure -> failure.refusal().equals(Optional.of("NOAUTH")));
    }
  }

  @ParameterizedTest
  @EnumSource
  void losesNoAcknowledgedKeyInAFailoverUnderWait(Client client) throws Exception {
    try (RedisServer primary = RedisServer.start();
        RedisServer replica =
            RedisServer.start("--replicaof", RedisServer.HOST, "" + primary.port());
        Jedis heir = replica.connect();
        Link link = client.standalone(primary.port());
        Link promoted = client.standalone(replica.port())) {
      Await.until("it replicates", () -> heir.info("replication").contains("link_status:up"));
      RedisFilters redis = link.filters().waitingForReplicas(1, Duration.ofSeconds(30));
      redis.openOrCreateScalable("f", Keys.STRING, 10, 1e-9).addAll(keys("confirmed", 300));
      heir.replicaofNoOne();

      RedisFilter<String> cutOff =
          link.filters().waitingForReplicas(1, Duration.ofMillis(50)).openAny("f", Keys.STRING);
      assertThatThrownBy(() -> cutOff.add("unconfirmed"))
          .isInstanceOf(AddOutcomeUnknownException.class)
          .hasMessageContaining("0 of 1 replicas");
      // Finding the key present must not pass for a confirmation.
      assertThatThrownBy(() -> cutOff.add("unconfirmed"))
          .isInstanceOf(AddOutcomeUnknownException.class);

      RedisFilter<String> waiting = redis.retryingFor(Duration.ZERO).openAny("f", Keys.STRING);
      CompletableFuture<Boolean> blocked = waiting.async().add("blocked");
      Await.until("the add has run", () -> waiting.mightContain("blocked"));
      assertThat(blocked).isNotDone();

      primary.kill();
      RedisFilter<String> survivor = promoted.filters().openAny("f", Keys.STRING);
      assertThat(hits(survivor, keys("confirmed", 300))).isEqualTo(300);
    }
  }

  @Test
  void givesTheFirstAnswersAfterAReplyIsLostOnACluster() throws IOException {
    try (RedisCluster cluster = RedisCluster.start()) {
      List<LossyProxy> proxies = cluster.announceProxies();
      for (Client client : Client.values()) {
        try (Link link = client.cluster(proxies.get(0).port())) {
          RedisCountingFilter<String> filter =
              link.filters().openOrCreateCounting("" + client, Keys.STRING, 100_000, 1e-6);
          filter.add("a");
          int lostBefore = proxies.stream().mapToInt(LossyProxy::repliesLost).sum();
          proxies.forEach(proxy -> proxy.loseNextReply(() -> {}));
          assertThat(filter.add("b")).isTrue();
          proxies.forEach(proxy -> proxy.loseNextReply(() -> {}));
          assertThat(filter.remove("a")).isTrue();
          proxies.forEach(proxy -> proxy.loseNextReply(null));
          assertThat(List.of("a", "b")).map(filter::count).containsExactly(0L, 1L);
          assertThat(proxies.stream().mapToInt(LossyProxy::repliesLost).sum())
              .isEqualTo(lostBefore + 2);

          RedisFilter<String> waiting =
              link.filters()
                  .waitingForReplicas(1, Duration.ofMillis(20))
                  .openAny("" + client, Keys.STRING);
          assertThatThrownBy(() -> waiting.add("c")).hasMessageContaining("0 of 1 replicas");
        }
      }
      proxies.forEach(LossyProxy::close);
    }
  }

  @Test
  @SuppressWarnings("deprecation") // Jedis 5 has no other way to be given a trust store.
  void worksOverTlsWithAPassword(@TempDir Path folder) throws Exception {
    KeyStore store = selfSigned(folder);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    int port = RedisServer.freePort();
    var config = DefaultJedisClientConfig.builder().timeoutMillis(60_000).password("secret");
    RedisURI uri =
        RedisURI.Builder.redis(RedisServer.HOST, port)
            .withSsl(true)
            .withPassword("secret".toCharArray())
            .build();
    try (RedisServer server =
            RedisServer.start(
                "--tls-port",
                "" + port,
                "--tls-auth-clients",
                "no",
                "--requirepass",
                "secret",
                "--tls-cert-file",
                "" + folder.resolve("cert.pem"),
                "--tls-key-file",
                "" + folder.resolve("key.pem"));
        UnifiedJedis jedis =
            JedisClients.standalone(
                port, config.ssl(true).sslSocketFactory(context.getSocketFactory()).build());
        var lettuce = io.lettuce.core.RedisClient.create(Client.THREADS, uri)) {
      SslOptions ssl = SslOptions.builder().trustManager(trust).build();
      lettuce.setOptions(ClientOptions.builder().sslOptions(ssl).build());
      JedisFilters.using(jedis)
          .openOrCreateScalable("f", Keys.STRING, 100, 1e-9)
          .addAll(keys("in", 500));
      RedisFilter<String> filter =
          LettuceFilters.using(lettuce.connect()).openAny("f", Keys.STRING);
      assertThat(count(filter.async().addEach(keys("in", 800)).join())).isEqualTo(300);
    }
  }

  /** Writes a key and its certificate as Redis reads them. */
  private static KeyStore selfSigned(Path folder) throws Exception {
    Path file = folder.resolve("store.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(
        List.of("-genkeypair", "-alias", "redis", "-keyalg", "RSA", "-dname", "CN=redis"));
    command.addAll(List.of("-ext", "san=ip:" + RedisServer.HOST, "-storepass", "secret"));
    command.addAll(List.of("-keystore", file.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    char[] password = "secret".toCharArray();
    KeyStore store = KeyStore.getInstance(file.toFile(), password);
    writePem(
        folder.resolve("key.pem"), "PRIVATE KEY", store.getKey("redis", password).getEncoded());
    writePem(folder.resolve("cert.pem"), "CERTIFICATE", store.getCertificate("redis").getEncoded());
    return store;
  }

  private static void writePem(Path file, String label, byte[] bytes) throws IOException {
    String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes);
    Files.writeString(
        file, "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n");
  }
}
