package dev.bloomery.spark;

import static dev.bloomery.spark.SparkFilters.contains;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.Filters;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters whose parts the executors write. */
class SplitTest extends SparkFixture {
  @BeforeEach
  void splitSmallFilters() {
    SPARK.conf().set("spark.bloomery.splitBytes", "1k");
  }

  @AfterEach
  void reset() {
    SPARK.conf().unset("spark.bloomery.splitBytes");
    Lake.afterPart = () -> {};
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "lake:", "bucket:"})
  void everyCallReadsAndReplacesIt(String scheme) throws IOException {
    String path = scheme + path();
    SparkFilters.build(range(0, 1000), LARGE, path, "id");
    SparkFilters.add(range(1000, 2000), path, "id");

    assertThat(saved()).hasSizeLessThan(5000);
    assertThat(parts()).hasSize(LARGE.bloomPlan().orElseThrow().segments());
    assertThat(joined()).isEqualTo(local(LARGE, 0, 2000));
    assertThat(range(0, 3000).where(contains(scheme + folder, "id")).count()).isEqualTo(2000);
    assertThat(SparkFilters.lookUpBySegment(range(0, 3000), path, "x", "id").where("x").count())
        .isEqualTo(2000);
    assertThatThrownBy(() -> SparkFilters.build(range(0, 0), LARGE, path, "id"))
        .hasMessageContaining("has no key");

    SparkFilters.build(range(0, 10), SMALL, path, "id");
    assertThat(saved()).isEqualTo(local(SMALL, 0, 10));
    assertThat(folder.toFile().list()).hasSize(1);
  }

  @Test
  void aRibbonHasItsDirectoryInAPartOfItsOwn() throws IOException {
    FilterPlan plan = FilterPlan.of(FilterKind.RIBBON, 1, 0.001);

    SparkFilters.build(range(0, 20_000), plan, path(), "id");

    assertThat(parts()).hasSize(3);
    assertThat(joined()).isEqualTo(local(plan, 0, 20_000));
  }

  @Test
  void onlyTheAcceptedAttemptsPartsStay() throws IOException {
    Lake.afterPart = () -> failAttempts(1);
    SparkFilters.build(range(0, 1000), LARGE, "lake:" + path(), "id");
    List<Path> accepted = parts();

    assertThat(accepted).hasSize(LARGE.bloomPlan().orElseThrow().segments());
    Lake.afterPart = () -> failAttempts(2);
    assertThatThrownBy(() -> SparkFilters.add(range(0, 2000), "lake:" + path(), "id"))
        .hasStackTraceContaining("a lost executor");
    assertThat(parts()).containsAll(accepted);
    assertThat(joined()).isEqualTo(local(LARGE, 0, 1000));
  }

  @Test
  void aFailedCommitKeepsTheOldPartsAndNoOthers() throws IOException {
    SparkFilters.build(range(0, 1000), LARGE, path(), "id");
    List<Path> old = parts();

    Lake.stuck = from -> from.getName().endsWith(".saving");
    try {
      assertThatThrownBy(() -> SparkFilters.add(range(0, 2000), "lake:" + path(), "id"))
          .hasMessageContaining("cannot rename");
    } finally {
      Lake.stuck = from -> false;
    }

    assertThat(parts()).isEqualTo(old);
    assertThat(joined()).isEqualTo(local(LARGE, 0, 1000));
    Files.delete(old.get(1));
    assertThatThrownBy(() -> range(0, 1).where(contains("lake:" + path(), "id")).count())
        .hasMessageContaining(old.get(1).getFileName() + " is missing");
  }

  @Test
  void partsOfADeadJobGoOnceTheyAreOld() throws IOException {
    Path abandoned = stray("000000000000000a");
    Path running = stray("000000000000000b");
    Files.setLastModifiedTime(abandoned, FileTime.fromMillis(0));

    SparkFilters.from(range(0, 10), "id").keys(Keys.LONG.withSeed(7)).build(LARGE, path());

    assertThat(parts()).contains(running).doesNotContain(abandoned);
    Files.delete(running);
    for (Path part : parts()) {
      assertThat(Files.getPosixFilePermissions(part))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
  }

  @Test
  void theDriverWritesWhereExecutorsCannot() throws IOException {
    File parts = new File(path() + ".parts");
    SparkFilters.build(
        range(0, 1000).filter((FilterFunction<Row>) row -> hide(parts)), LARGE, path(), "id");

    assertThat(saved()).isEqualTo(local(LARGE, 0, 1000));
  }

  /** Takes the new folder away, as if it were on another machine's disk. */
  private static boolean hide(File parts) {
    Stream.of(parts.listFiles()).forEach(File::delete);
    return true;
  }

  private static void failAttempts(int attempts) {
    if (TaskContext.get().attemptNumber() < attempts) {
      throw new IllegalStateException("a lost executor");
    }
  }

  private Path stray(String generation) throws IOException {
    Path inside = Files.createDirectories(Path.of(path() + ".parts", generation));
    return Files.createFile(inside.resolve("0000000000000001"));
  }

  private List<Path> parts() throws IOException {
    try (Stream<Path> all = Files.walk(Path.of(path() + ".parts"))) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private byte[] joined() throws IOException {
    return Filters.toBytes(Filters.load(Path.of(path()), Keys.LONG));
  }
}
