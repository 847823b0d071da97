package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.redis.testing.RedisCluster;
import dev.bloomery.redis.testing.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class RedisTest extends ProcessFixture {
  private static final String PASSWORD = "s3cret+word";

  private static String url(String login, int port) {
    return "redis://" + login + RedisServer.HOST + ":" + port + "/{a}b";
  }

  private void exercise(String url) {
    run("check " + url + " -k 1").failsSaying("{a}b");
    run("dedupe --state " + url).failsSaying("needs -n");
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
    run("build --kind cuckoo -o " + url + "3").failsSaying("bloom and classic");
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
