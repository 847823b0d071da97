package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Filter;
import dev.bloomery.Keys;
import dev.bloomery.redis.JedisFilters;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.redis.testing.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClient;

/** The kinds in Redis that grow, forget and remove. */
class RedisKindsTest extends RedisFixture {

  @ParameterizedTest
  @CsvSource({
    "scalable, -n 100",
    "window, --window 5000",
    "window, --window 1h -n 5000",
    "counting, -n 5000"
  })
  void buildsAddsDescribesAndCopies(String kind, String size) {
    String url = url(kind + size.length());
    run("build --kind " + kind + " " + size + " -o " + url, lines(0, 500)).ok();
    run("add " + url, lines(500, 1000)).ok();
    run("verify " + url).ok();
    run("copy " + url + " ~/down").ok();
    run("copy ~/down " + url + "-up").ok();
    for (String filter : List.of(url, "~/down", url + "-up")) {
      assertThat(run("check " + filter, lines(0, 2000)).ok()).isEqualTo(lines(0, 1000));
      assertThat(info(filter).get("kind").getAsString()).isEqualTo(kind);
      for (String fact : List.of("capacity", "rate", "window", "stages")) {
        assertThat(info(filter).get(fact)).as(fact).isEqualTo(info("~/down").get(fact));
      }
    }
  }

  @Test
  void aStateGrowsWithoutACapacity() {
    assertThat(run("dedupe --state " + url("grows"), "a\nb\na\n").ok()).isEqualTo("a\nb\n");
    assertThat(run("dedupe --state " + url("grows"), "b\nc\n").ok()).isEqualTo("c\n");
    assertThat(info(url("grows")).get("kind").getAsString()).isEqualTo("scalable");
  }

  @Test
  void aStateKeepsItsWindow() {
    String timed = "dedupe --window 10min -n 1000 --state " + url("timed");
    assertThat(run(timed, "a\nb\na\n").ok()).isEqualTo("a\nb\n");
    assertThat(run(timed, "b\nc\n").ok()).isEqualTo("c\n");
    run("dedupe --window 1h --state " + url("timed")).failsSaying("a window of 10min");
    String counted = "dedupe --window 100 --state " + url("counted");
    run(counted, "a\n" + lines(0, 1000)).ok();
    assertThat(run(counted, "999\na\n").ok()).isEqualTo("a\n");
  }

  @Test
  void aCountingFilterRemovesCountsAndIsMergedFrom() {
    String url = url("counts");
    run("build --kind counting -n 100 -o " + url, "a\na\na\nb\n" + "c\n".repeat(20)).ok();
    run("remove " + url, "a\nb\nz\n").warnsSaying("1 key");
    assertThat(run("count " + url, "a\nb\nc\n").ok()).isEqualTo("2\ta\n0\tb\n15+\tc\n");
    run("merge -o " + url + "2 " + url + " " + url).ok();
    assertThat(run("count " + url + "2 -k a").ok()).isEqualTo("4\ta\n");
    run("merge --force -o " + url + " " + url + "2 " + url).failsSaying("another name");
    run("dedupe --state " + url).failsSaying("cannot hold the state");
  }

  @Test
  void aRollbackIsToldToTheRunThatSawItAndToLaterOnes() {
    try (RedisServer own = RedisServer.start()) {
      String url = "redis://" + RedisServer.HOST + ":" + own.port() + "/f";
      run("build --kind scalable -o " + url, "old\n").ok();
      try (Jedis admin = own.connect()) {
        admin.save();
      }
      Runnable crash =
          () -> {
            try (RedisClient client = RedisClient.create(RedisServer.HOST, own.port())) {
              Filter<String> filter = JedisFilters.using(client).openAny("f", Keys.STRING);
              Await.until("the key is added", () -> filter.mightContain("lost"));
            }
            own.kill();
            try {
              own.restart();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          };
      Result during = runDisturbed("add " + url + " -k lost -", "new\n", crash);
      assertThat(during.exit()).isEqualTo(2);
      assertThat(during.err()).contains("Redis lost writes", "BLOOMERY_ON_ROLLBACK");
      run("check " + url + " -k old").failsSaying("Redis lost writes");
      run("build --force -n 100k -o " + url, "old\n").ok();
      run("verify " + url).ok();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"add", "dedupe --state", "build --force -n 100k -o"})
  void aRollbackBetweenRunsFailsTheNext(String writing) throws IOException {
    try (RedisServer own = RedisServer.start()) {
      String url = "redis://" + RedisServer.HOST + ":" + own.port() + "/f";
      run("build -n 100k -o " + url, "old\n").ok();
      try (Jedis admin = own.connect()) {
        admin.save();
      }
      run(writing + " " + url, lines(0, 1000)).ok();
      for (String next : List.of("verify ", "check ", "add ", "dedupe --state ")) {
        own.kill();
        own.restart();
        Result result = run(next + url, lines(0, 1000));
        result.failsSaying("Redis lost writes", "--force", "BLOOMERY_ON_ROLLBACK");
        assertThat(result.out()).isEmpty();
      }
      environment.put("BLOOMERY_ON_ROLLBACK", "continue");
      run("add " + url, lines(0, 1000)).warnsSaying("Redis lost writes");
      assertThat(run("verify " + url).exit()).isEqualTo(2);
      environment.put("BLOOMERY_ON_ROLLBACK", "accept");
      run("verify " + url).warnsSaying("go on");
      environment.remove("BLOOMERY_ON_ROLLBACK");
      assertThat(run("check -c " + url, lines(0, 1000)).ok()).isEqualTo("1000\n");
    }
  }

  @Test
  void writesNothingThatItCannotRecord() throws IOException {
    environment.put("XDG_STATE_HOME", Files.createFile(file("no folder")).toString());
    run("build -o " + url("unrecorded"), "a\n").failsSaying("XDG_STATE_HOME");
    try (Jedis admin = server.connect()) {
      assertThat(admin.keys("*unrecorded*")).isEmpty();
    }
  }
}
