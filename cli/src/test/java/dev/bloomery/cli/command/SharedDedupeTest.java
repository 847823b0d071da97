package dev.bloomery.cli.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.redis.testing.Await;
import dev.bloomery.redis.testing.RedisServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

/** A state in Redis takes a line before it is printed, and still loses none. */
class SharedDedupeTest extends ProcessFixture {
  private static RedisServer server;

  @BeforeAll
  static void startServer() {
    server = RedisServer.start();
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  private String url() {
    return "redis://" + RedisServer.HOST + ":" + server.port() + "/" + folder.getFileName();
  }

  private List<Path> journals() {
    try (Stream<Path> files = Files.walk(stateHome)) {
      return files.filter(file -> file.toString().endsWith(".journal")).toList();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-n 100k", "--window 100k"})
  void theNextRunPrintsWhatAFailedWriteLeft(String options) {
    String dedupe = "dedupe --column k --state " + url() + " " + options;
    String table = "k\n" + longLines(20_000);
    FullDisk disk = new FullDisk();
    assertThat(run(dedupe, table, disk).exit()).isEqualTo(2);
    String rest = run(dedupe, table).ok();
    assertThat(rest).startsWith("k\n");
    assertThat(disk.wholeLines() + rest.substring(2)).isEqualTo(table);
    assertThat(journals()).isEmpty();
  }

  @Test
  void aKilledRunsBatchComesOnceItHasEndedAndNoSooner() throws Exception {
    Files.writeString(file("in"), longLines(20_000));
    Process child = start(prepare("dedupe ~/in --state " + url()));
    InputStream printed = child.getInputStream();
    // The pipe holds less than a batch, so the child is stuck in its first.
    String first = new String(printed.readNBytes(1), UTF_8);
    assertThat(run("dedupe --state " + url()).ok()).isEmpty();
    assertThat(journals())
        .singleElement()
        .satisfies(
            file ->
                assertThat(Files.getPosixFilePermissions(file))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------")));
    child.toHandle().destroyForcibly();
    child.waitFor();
    String before = wholeLines(first + new String(printed.readAllBytes(), UTF_8));
    String left = run("dedupe --state " + url()).ok();
    String rest = run("dedupe ~/in --state " + url()).ok();
    assertThat((before + left + rest).lines().distinct().toList())
        .isEqualTo(longLines(20_000).lines().toList());
    assertThat(journals()).isEmpty();
  }

  @Test
  void aRunKilledInItsClaimHasWrittenTheBatchDown() throws Exception {
    Process child = start(prepare("dedupe --state " + url()));
    child.getOutputStream().write("old\n".getBytes(UTF_8));
    child.getOutputStream().flush();
    assertThat(child.inputReader(UTF_8).readLine()).isEqualTo("old");
    Path journal = journals().get(0);
    try (Jedis admin = server.connect()) {
      admin.clientPause(60_000, ClientPauseMode.WRITE);
      try {
        child.getOutputStream().write("old\nfresh\n".getBytes(UTF_8));
        child.getOutputStream().flush();
        Await.until("the claim waits", () -> admin.info("clients").contains("blocked_clients:1"));
        assertThat(journal).content(ISO_8859_1).contains("fresh\n");
        child.destroyForcibly().waitFor();
      } finally {
        admin.clientUnpause();
      }
    }
    assertThat(run("dedupe --state " + url(), "old\nfresh\nlast\n").ok())
        .isEqualTo("fresh\nlast\n");
  }

  @Test
  void linesLeftInThePipeComeAgain() throws Exception {
    Files.writeString(file("in"), lines(0, 60_000));
    Process child = start(prepare("dedupe ~/in --state " + url()));
    child.getInputStream().readNBytes(100_000);
    child.getInputStream().close();
    finish(child).ok();
    assertThat(run("dedupe ~/in --state " + url()).ok()).isEqualTo(lines(0, 60_000));
  }

  @Test
  void aStoppedRunLeavesJustWhatItDidNotPrint() throws Exception {
    Files.writeString(file("in"), longLines(20_000));
    Result stopped = stopWhenStuck(start(prepare("dedupe -n 100k ~/in --state " + url())));
    assertThat(stopped.exit()).isEqualTo(143);
    assertThat(stopped.out() + run("dedupe ~/in --state " + url()).ok())
        .isEqualTo(longLines(20_000));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-n 1000", "-n 1000 --window 1h"})
  void aFullStateStopsTheRun(String options) {
    Result result = run("dedupe --state " + url() + " " + options, lines(0, 20_000));
    int printed = (int) result.out().lines().count();
    result.failsSaying("is full", "line " + (printed + 1));
    assertThat(printed).isBetween(1000, 1300);
    assertThat(result.out()).isEqualTo(lines(0, printed));
    assertThat(run("check " + url(), lines(0, 20_000)).out()).isEqualTo(result.out());
    assertThat(journals()).isEmpty();
  }

  @Test
  void hostsThatFillOneStateAllStop() {
    run("dedupe -n 10k --state " + url()).ok();
    List<CompletableFuture<Result>> hosts = new ArrayList<>();
    for (int host = 0; host < 4; host++) {
      String input = lines(host * 100_000, host * 100_000 + 20_000);
      hosts.add(
          CompletableFuture.supplyAsync(
              () -> run("dedupe --state " + url(), input), task -> new Thread(task).start()));
    }
    int total = 0;
    for (int host = 0; host < 4; host++) {
      Result result = hosts.get(host).join();
      int printed = (int) result.out().lines().count();
      result.failsSaying("capacity of 10,000 keys");
      assertThat(result.out()).isEqualTo(lines(host * 100_000, host * 100_000 + printed));
      total += printed;
    }
    assertThat(total).isBetween(10_000, 12_000);
  }
}
