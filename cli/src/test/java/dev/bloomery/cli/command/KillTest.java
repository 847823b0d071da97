package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.file.FilterFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Kills writers while they save, and at random moments. The filter must stay usable and lose
 * nothing.
 */
class KillTest extends ProcessFixture {
  private static final int KEYS = 100_000;
  private static final String OLD_KEYS = lines(-1000, 0);

  enum Victim {
    BUILD("build --force -o ~/f -n 2M ~/old ~/new", false),
    ADD("add ~/f ~/new", false),
    MAPPED_ADD("add ~/f ~/new", true),
    DEDUPE("dedupe --state ~/f ~/new", false),
    MAPPED_DEDUPE("dedupe --state ~/f ~/new", true);

    final String line;
    final boolean mapped;

    Victim(String line, boolean mapped) {
      this.line = line;
      this.mapped = mapped;
    }
  }

  @ParameterizedTest
  @EnumSource
  void survivesAKillWhileItWritesTheFilter(Victim victim) throws Exception {
    writeInputs(victim);
    for (int attempt = 0; attempt < 20; attempt++) {
      Process child = startAtWork(victim);
      while (child.isAlive() && !isHalfWritten(victim)) {
        LockSupport.parkNanos(100_000);
      }
      child.destroyForcibly().waitFor();
      boolean hit = isHalfWritten(victim);
      checkAftermath(victim);
      if (hit) {
        return;
      }
    }
    throw new AssertionError("every save ended before the kill");
  }

  /** A save writes a temporary file, and a change in place marks the checksum stale. */
  private boolean isHalfWritten(Victim victim) throws IOException {
    return victim.mapped
        ? FilterFiles.readHeader(file("f")).checksumStale()
        : file(".f.saving").toFile().length() > 0;
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource
  void survivesManyKills(Victim victim) throws Exception {
    writeInputs(victim);
    Process undisturbed = startAtWork(victim);
    long start = System.nanoTime();
    finish(undisturbed).ok();
    long working = System.nanoTime() - start;
    Random random = new Random(victim.name().hashCode());
    for (int round = 0; round < 40; round++) {
      Process child = startAtWork(victim);
      TimeUnit.NANOSECONDS.sleep((long) (random.nextDouble() * working));
      child.destroyForcibly().waitFor();
      checkAftermath(victim);
    }
  }

  private void writeInputs(Victim victim) throws IOException {
    if (victim.mapped) {
      mapEveryFilter();
    }
    Files.writeString(file("old"), OLD_KEYS);
    Files.writeString(file("new"), lines(0, KEYS));
  }

  /** Returns once the child has the lock, so that no kill is spent on a JVM's start. */
  private Process startAtWork(Victim victim) throws Exception {
    run("build --force -o ~/f -n 2M ~/old").ok();
    Process child = start(prepare(victim.line).redirectOutput(file("out").toFile()));
    while (child.isAlive() && !Files.exists(file("f.lock"))) {
      Thread.sleep(1);
    }
    return child;
  }

  private void checkAftermath(Victim victim) throws IOException {
    assertThat(run("verify ~/f").exit()).isZero();
    assertThat(run("check ~/f ~/old").out()).isEqualTo(OLD_KEYS);
    String recorded = run("check ~/f ~/new").out();
    if (victim.line.startsWith("dedupe")) {
      Set<String> printed = new HashSet<>(Files.readAllLines(file("out")));
      assertThat(recorded.lines().filter(line -> !printed.contains(line))).isEmpty();
    } else if (!victim.mapped) {
      assertThat(recorded.lines().count()).isIn(0L, (long) KEYS);
    }
    run("add ~/f ~/new").ok();
    assertThat(run("check -c ~/f ~/new").ok()).isEqualTo(KEYS + "\n");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("f", "old", "new", "out");
  }
}
