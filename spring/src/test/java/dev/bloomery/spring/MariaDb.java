package dev.bloomery.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.redis.testing.Await;
import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** A MariaDB server on a free loopback port, with an empty database. */
final class MariaDb implements AutoCloseable {
  private final Path installer = Prerequisites.program("mariadb-install-db");
  private final Path folder = Files.createTempDirectory("bloomery-mariadb");
  private final int port = RedisServer.freePort();
  private final Process server;
  private final Thread killer = new Thread(this::kill);

  MariaDb() throws IOException {
    Process install = start(installer, "--skip-test-db");
    assertThat(install.onExit().join().exitValue()).as(log()).isZero();
    Files.createDirectory(folder.resolve("data/shop"));
    // Debian keeps the server apart from its tools.
    Path beside = installer.resolveSibling("mariadbd");
    server =
        start(
            Files.exists(beside) ? beside : installer.resolveSibling("../sbin/mariadbd"),
            "--bind-address=" + RedisServer.HOST,
            "--port=" + port,
            "--socket=" + folder.resolve("socket"),
            "--skip-grant-tables");
    Runtime.getRuntime().addShutdownHook(killer);
    Await.until("it starts", () -> log().contains("ready for connections") || !server.isAlive());
    assertThat(server.isAlive()).as(log()).isTrue();
  }

  private Process start(Path program, String... options) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--innodb-log-file-size=8M",
                "--innodb-flush-log-at-trx-commit=0"));
    command.addAll(List.of(options));
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  private String log() throws IOException {
    return new String(Files.readAllBytes(folder.resolve("log")), UTF_8);
  }

  /** Returns its address for MySQL's own driver. */
  String url() {
    return "jdbc:mysql://" + RedisServer.HOST + ":" + port + "/shop?user=root";
  }

  private void kill() {
    server.destroyForcibly().onExit().join();
  }

  @Override
  public void close() throws IOException {
    Runtime.getRuntime().removeShutdownHook(killer);
    kill();
    FileSystemUtils.deleteRecursively(folder);
  }
}
