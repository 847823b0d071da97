package dev.bloomery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bloomery.bloom.MappedBloomFilter;
import dev.bloomery.testing.ChildJvm;
import dev.bloomery.testing.Prerequisites;
import dev.bloomery.testing.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilterLockTest {
  private static final int SERVICE = 54_321;

  @TempDir Path folder;
  @TempDir Path programs;
  private Path path;

  @BeforeEach
  void nameTheFile() {
    path = folder.resolve("filter");
  }

  private static StorableFilter holding(String text) {
    return out -> out.write(text.getBytes(UTF_8));
  }

  @Test
  void aSecondClassLoaderLeavesTheFirstOnesLockAlone() throws Exception {
    URL[] classes = {Path.of("target/classes").toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(classes, null);
        Closeable unused =
            (Closeable)
                loader
                    .loadClass(FilterLock.class.getName())
                    .getMethod("acquire", Path.class, Duration.class)
                    .invoke(null, path, Duration.ZERO)) {
      assertThatIOException()
          .isThrownBy(() -> FilterLock.acquire(path, Duration.ofMillis(30)))
          .withMessageEndingWith("is in use by another writer");
      assertThat(ChildJvm.output(List.of(), Writer.class, path)).endsWith("by another writer");
    }
    holding("free").save(path);
    assertThat(folder.toFile().list()).containsExactly("filter");
  }

  @Test
  void twoTasksOnOneThreadDoNotShareTheLock() throws IOException {
    try (FilterLock unused = FilterLock.acquire(path, Duration.ZERO)) {
      assertThatIOException()
          .isThrownBy(() -> FilterLock.acquire(path, Duration.ZERO))
          .withMessageEndingWith("which this thread opened");
    }
    FilterLock.acquire(path, Duration.ZERO).close();
  }

  @Test
  void itsThreadMaySaveAndMap() throws IOException {
    try (FilterLock lock = FilterLock.acquire(path, Duration.ZERO)) {
      try (var mapped = MappedBloomFilter.create(path, Keys.LONG, 100, 0.01)) {
        assertThat(mapped.add(1L)).isTrue();
        assertThatThrownBy(() -> lock.save(holding("lost"))).hasMessageContaining("in use");
      }
      holding("saved").save(path);
    }
    assertThat(path).hasContent("saved");
  }

  @Test
  void anyThreadMaySaveThroughItWhileItIsOpen() throws Exception {
    FilterLock lock = FilterLock.acquire(path, Duration.ZERO);
    Threads.race(1, thread -> lock.save(holding("saved")));
    lock.close();
    assertThatIllegalStateException().isThrownBy(() -> lock.save(holding("late")));
    assertThat(path).hasContent("saved");
  }

  @Test
  void anInterruptedThreadGetsAFreeLock() throws IOException {
    Thread.currentThread().interrupt();
    FilterLock.acquire(path, Duration.ZERO).close();
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void rootLeavesAFileAndItsLockToTheirOwner() throws Exception {
    giveToService();
    try (FilterLock lock = FilterLock.acquire(path, Duration.ZERO)) {
      assertThat(writeAsService()).endsWith("is in use by another writer");
      lock.save(holding("root's"));
      holding("draft").save(lock.draft());
      lock.publish();
      for (Path file : List.of(path, folder.resolve("filter.lock"))) {
        assertThat(Files.readAttributes(file, "unix:uid,gid"))
            .isEqualTo(Map.of("uid", SERVICE, "gid", SERVICE));
      }
    }
  }

  @Test
  void theOwnerClearsALockFileThatOnlyRootMayWrite() throws Exception {
    giveToService();
    Files.setAttribute(Files.createFile(folder.resolve("filter.lock")), "unix:mode", 0644);
    try (FilterLock unused = FilterLock.acquire(path, Duration.ZERO)) {
      assertThat(writeAsService()).endsWith("is in use by another writer");
    }
    Files.setAttribute(Files.createFile(folder.resolve("filter.lock")), "unix:mode", 0644);
    assertThat(writeAsService()).isEqualTo("saved");
    assertThat(folder.toFile().list()).containsExactly("filter");
  }

  private void giveToService() throws IOException {
    assumeTrue("root".equals(System.getProperty("user.name")), "only root can act as two users");
    holding("old").save(path);
    for (Path file : List.of(folder, path, programs)) {
      Files.setAttribute(file, "unix:uid", SERVICE);
      Files.setAttribute(file, "unix:gid", SERVICE);
    }
  }

  /** Runs from a jar of its own, since the service may not be able to read the build's folder. */
  private String writeAsService() throws Exception {
    String jar = programs.resolve("writer.jar").toString();
    String writer = Writer.class.getName();
    String[] packing = {
      "-cf0",
      jar,
      "-C",
      "target/classes",
      "dev",
      "-C",
      "target/test-classes",
      writer.replace('.', '/') + ".class"
    };
    assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, packing))
        .isZero();
    Files.setAttribute(Path.of(jar), "unix:uid", SERVICE);
    ProcessBuilder service =
        new ProcessBuilder(
            Prerequisites.program("setpriv").toString(),
            "--reuid=" + SERVICE,
            "--regid=" + SERVICE,
            "--clear-groups",
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:-UsePerfData",
            "-cp",
            jar,
            writer,
            path.toString());
    Process child = service.directory(folder.toFile()).redirectErrorStream(true).start();
    return new String(child.getInputStream().readAllBytes(), UTF_8).strip();
  }

  public static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) {
      try (FilterLock lock = FilterLock.acquire(Path.of(arguments[0]), Duration.ZERO)) {
        lock.save(out -> out.write(1));
        System.out.println("saved");
      } catch (IOException refused) {
        System.out.println(refused.getMessage());
      }
    }
  }
}
