package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.redis.JedisFilters;
import dev.bloomery.redis.RedisBloomFilter;
import dev.bloomery.redis.RedisRebuild;
import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.screening.Blocklist;
import dev.bloomery.screening.BlocklistRule;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.RedisClient;

/** A blocklist's exceptions, through every command and home. */
class ListExceptionsTest extends RedisFixture {
  private static final String BUILD = "build --keys domain -n 1000 -p 1e-6 -o ";
  private static final String FIRST = "||a.x^\n@@||one.a.x^\n||b.x^$important\n||c.x^\n";
  private static final String SECOND = "@@||two.a.x^\n@@||b.x^\n||c.x^$badfilter\n||*.d.x^\n";
  private static final String ASKED = "a.x\none.a.x\nw.two.a.x\nb.x\nc.x\nd.x\nw.d.x\n";
  private static final String BLOCKED = "a.x\nb.x\nw.d.x\n";

  private void assertJoined(String filter) {
    assertThat(run("check " + filter, ASKED).ok()).isEqualTo(BLOCKED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloom", "fuse", "ribbon", "cuckoo", "growing"})
  void aBuildKeepsThem(String kind) throws IOException {
    Files.writeString(file("list"), FIRST + SECOND);
    run("build --keys domain -p 1e-6 -o ~/f ~/list --kind " + kind).ok();
    assertJoined("~/f");
    assertJoined("~/f --exact ~/list");
    assertThat(info("~/f").get("exceptions").getAsInt()).isEqualTo(5);
  }

  @Test
  void cellsAndArgumentsAreRulesToo() {
    run(BUILD + "~/f --column rule", "rule\n" + FIRST).ok();
    run("add ~/f -k " + SECOND.strip().replace("\n", " -k ")).ok();
    assertJoined("~/f");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloom", "scalable", "counting"})
  void addAndCopyKeepThem(String kind) {
    for (String filter : new String[] {"~/f", url("add-" + kind)}) {
      run(BUILD + filter + " --kind " + kind, FIRST).ok();
      run("add " + filter, SECOND).ok();
      // This makes a scalable filter grow.
      int more = kind.equals("scalable") ? 3000 : 1;
      run("add " + filter, lines(0, more).replace("\n", ".y\n")).ok();
      run("copy --force " + filter + " ~/copy").ok();
      run("copy --force ~/copy " + url("copy")).ok();
      Stream.of(filter, "~/copy", url("copy")).forEach(this::assertJoined);
    }
  }

  @Test
  void aMappedFileTakesThem() {
    mapEveryFilter();
    run(BUILD + "~/f", FIRST).ok();
    run("add ~/f", SECOND).ok();
    run("add ~/f", SECOND).ok();
    run("verify ~/f").ok();
    assertJoined("~/f");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloom", "counting", "spectral", "dynamic-count"})
  void mergeJoinsThem(String kind) {
    run(BUILD + "~/a --kind " + kind, FIRST).ok();
    run("build --like ~/a -o ~/b", SECOND).ok();
    run("merge -o ~/f ~/a ~/b").ok();
    assertJoined("~/f");
  }

  @Test
  void aMergeIntoRedisAndPackingKeepThem() {
    run(BUILD + "~/a", FIRST).ok();
    run(BUILD + url("merged"), SECOND).ok();
    run("merge --force -o " + url("merged") + " ~/a " + url("merged")).ok();
    run("pack -o ~/whole " + url("merged")).ok();
    run("pack -o ~/delta --since ~/a " + url("merged")).ok();
    run("unpack -o ~/f ~/whole").ok();
    run("unpack -o ~/g --base ~/a ~/delta").ok();
    Stream.of(url("merged"), "~/f", "~/g").forEach(this::assertJoined);
  }

  @Test
  void redisTakesThousands() {
    run(BUILD + url("many"), FIRST).ok();
    String names =
        IntStream.range(0, 10_000)
            .mapToObj(i -> "n" + i + ".a.x")
            .collect(Collectors.joining("\n"));
    run("add " + url("many"), names.replaceAll("(?m)^.+$", "@@||$0^")).ok();
    assertThat(run("check " + url("many"), names + "\nn.a.x\n").ok()).isEqualTo("n.a.x\n");
  }

  @Test
  void aRebuildInRedisDropsTheOldOnesAndKeepsThoseAddedMeanwhile() throws IOException {
    run(BUILD + url("rebuilt"), "||a.x^\n@@||a.x^\n").ok();
    run(BUILD + "~/a", FIRST).ok();
    try (RedisClient client = RedisClient.create(RedisServer.HOST, server.port());
        RedisBloomFilter<byte[]> filter =
            JedisFilters.using(client).open("rebuilt", BlocklistRule.DOMAIN.keys());
        RedisRebuild<byte[]> rebuild = filter.rebuild()) {
      Blocklist list = Blocklist.over(BlocklistRule.DOMAIN, filter);
      assertThat(list.mightContain("a.x")).isFalse();
      rebuild.merge(BloomFilter.load(file("a"), BlocklistRule.DOMAIN.keys()));
      run("add " + url("rebuilt"), SECOND).ok();
      rebuild.commit();
      assertThat(ASKED.lines().filter(list::mightContain)).isEqualTo(BLOCKED.lines().toList());
    }
  }

  @Test
  void anAddThatAnExceptionDefeatsIsReported() {
    run(BUILD + "~/f", FIRST).ok();
    run("add ~/f -k w.one.a.x -k z.x").warnsSaying("1 added domain", "$important");
    run("add ~/f -k ||w.one.a.x^$important").ok();
    assertThat(run("check ~/f -k w.one.a.x -k one.a.x").ok()).isEqualTo("w.one.a.x\n");
  }

  @Test
  void aCancellationThatComesTooLateIsReported() {
    run(BUILD + "~/f", FIRST).ok();
    run("add ~/f -k ||b.x^$important,badfilter").warnsSaying("1 rule cannot cancel");
  }

  @Test
  void exceptionsAloneCanBeAddedButReplaceNoList() {
    run(BUILD + "~/f", FIRST).ok();
    run("add ~/f", "@@||two.a.x^\n@@||a.x/path\n").warnsSaying("1 rule was not applied");
    assertThat(run(BUILD + "~/f --force", "@@||a.x^\n").exit()).isEqualTo(2);
    assertThat(run("check ~/f -k two.a.x -k a.x").ok()).isEqualTo("a.x\n");
  }

  @Test
  void aListOfHashesHasComments() {
    String hash = "0f".repeat(16);
    run("build --keys hex -o ~/f", "####\n  ; by hand\n// too\n" + hash + "  a b.txt\n").ok();
    assertThat(run("check ~/f -k " + hash).ok()).isEqualTo(hash + "\n");
  }

  @Test
  void aLineThatOnlyAdblockAllowsIsInvalidInAPlainList() {
    run(BUILD + "~/f", "a.x\n/path\nb.x\n/more\n").failsSaying("line 2", "/path");
    run(BUILD + "~/f --skip-invalid", "a.x\n/path\nb.x\n/more\n").warnsSaying("2 invalid lines");
  }
}
