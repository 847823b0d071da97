package dev.bloomery.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.testing.Prerequisites;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL server on a free loopback port: Debian's newest, or else the one on the PATH. */
public final class Postgres implements AutoCloseable {
  /** The server refuses to run as root. */
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private final Path programs = programs();
  private final Path folder = Files.createTempDirectory("bloomery-postgres");
  private final int port = RedisServer.freePort();
  private final Thread stopper = new Thread(this::stop);

  public Postgres() throws IOException {
    if (ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    run("initdb", "--username=postgres", "--auth=trust", "--no-locale", "-E", "UTF8", "--no-sync");
    String options = "-h " + RedisServer.HOST + " -p " + port + " -k '' -c fsync=off";
    run("pg_ctl", "start", "--wait", "--log=log", "--options=" + options);
    Runtime.getRuntime().addShutdownHook(stopper);
  }

  private static Path programs() {
    return Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
        .flatMap(Stream::of)
        .map(version -> version.toPath().resolve("bin"))
        .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
        .max(Comparator.naturalOrder())
        .orElseGet(() -> Prerequisites.program("initdb").getParent());
  }

  public String url() {
    return "jdbc:postgresql://" + RedisServer.HOST + ":" + port + "/postgres?user=postgres";
  }

  /** Runs SQL in PostgreSQL's own client, with some lines as its input. */
  public void psql(String sql, String input) throws IOException {
    String address = url().substring("jdbc:".length());
    Process client =
        new ProcessBuilder(programs.resolve("psql").toString(), "-X", "-d", address, "-c", sql)
            .redirectErrorStream(true)
            .start();
    try (OutputStream lines = client.getOutputStream()) {
      lines.write(input.getBytes(UTF_8));
    }
    awaitSuccess(client, sql);
  }

  private void run(String program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    command.addAll(List.of(programs.resolve(program).toString(), "--pgdata=data"));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    awaitSuccess(process, command.toString());
  }

  private static void awaitSuccess(Process process, String command) throws IOException {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(command + " failed:\n" + output);
    }
  }

  private void stop() {
    try {
      run("pg_ctl", "stop", "--mode=immediate");
      FileSystemUtils.deleteRecursively(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(stopper);
    stop();
  }
}
