package dev.bloomery.spark;

import static dev.bloomery.spark.SparkFilters.contains;
import static org.apache.spark.sql.functions.not;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.Filters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Adds, merges, and lookups in several filters. */
class AddTest extends SparkFixture {
  static List<FilterPlan> plans() {
    BloomPlan.Layout stored = BloomPlan.Layout.BLOCKED_V1;
    return List.of(
        SMALL, LARGE, FilterPlan.of(new BloomPlan(stored, 3, 1 << 22, 8, 1_000_000, 0.01)));
  }

  @ParameterizedTest
  @MethodSource("plans")
  void anAddAndAMergeHaveTheBytesOfOneBuild(FilterPlan plan) throws IOException {
    Files.write(Path.of(path()), local(plan, 0, 1000));
    Dataset<Row> fresh = range(500, 2000).where(not(contains("lake:" + path(), "id")));

    SparkFilters.add(fresh, "lake:" + path(), "id");
    assertThat(saved()).isEqualTo(local(plan, 0, 2000));

    Files.write(folder.resolve("more"), local(plan, 1500, 3000));
    SparkFilters.merge(List.of(folder.toString()), path());
    assertThat(saved()).isEqualTo(local(plan, 0, 3000));
  }

  @Test
  void anAddKeepsTheSeedAndNotesAndMakesAFilterOnlyToAPlan() throws IOException {
    assertThatThrownBy(() -> SparkFilters.add(range(0, 5), path(), "id"))
        .hasMessageContainingAll("does not exist", "capacity");
    SparkFilters.from(range(0, 5), "id")
        .keys(Keys.LONG.withSeed(7))
        .metadata(Metadata.of(Map.of("source", "lake", "day", "1")))
        .add(SMALL, path());
    SparkFilters.from(range(5, 9), "id")
        .metadata(Metadata.of(Map.of("day", "2")))
        .add(LARGE, path());

    NativeFilter<Long> filter = Filters.fromBytes(saved(), Keys.LONG.withSeed(7));
    assertThat(List.of(0L, 8L)).allMatch(filter::mightContain);
    assertThat(filter.stats().capacity()).isEqualTo(SMALL.capacity());
    assertThat(filter.metadata().asMap()).containsOnly(entry("source", "lake"), entry("day", "2"));
  }

  @Test
  void neitherGoesPastTheRate() throws IOException {
    FilterPlan plan = FilterPlan.of(FilterKind.BLOOM, 10_000, 0.01);
    Files.write(Path.of(path()), local(plan, 0, 6000));
    Path more = Files.write(folder.resolve("more"), local(plan, 6000, 10_500));

    assertThatThrownBy(() -> SparkFilters.merge(List.of(path(), more.toString()), path()))
        .hasMessageContaining("overfill a plan for 10000");
    assertThat(SparkFilters.add(range(0, 10_000), path(), "id").currentRate()).isLessThan(0.01);
    assertThatThrownBy(() -> SparkFilters.add(range(0, 10_500), path(), "id"))
        .hasMessageContaining("overfill a plan for 10000");
    assertThat(saved()).isEqualTo(local(plan, 0, 10_000));
  }

  @Test
  void refusesAFilterThatIsDamagedOrDiffers() throws IOException {
    for (FilterPlan plan : List.of(SMALL, LARGE)) {
      byte[] damaged = local(plan, 0, 10);
      damaged[damaged.length - 100] ^= 1;
      Files.write(Path.of(path()), damaged);
      assertThatThrownBy(() -> SparkFilters.add(range(0, 20), path(), "id"))
          .hasMessageContaining("checksum");
      assertThat(saved()).isEqualTo(damaged);
    }
    Path other = Files.write(folder.resolve("other"), local(SMALL, 0, 10));
    assertThatThrownBy(() -> SparkFilters.merge(List.of(folder.toString()), path()))
        .hasMessageContaining("differ in size");
    Files.write(other, local(FilterPlan.of(FilterKind.RIBBON, 10, 0.1), 0, 10));
    assertThatThrownBy(() -> SparkFilters.add(range(0, 20), other.toString(), "id"))
        .hasMessageContaining("only Bloom filters");
  }

  @Test
  void anAddStartsOverIfAnotherWriterCameFirst() throws IOException {
    Path file = Files.write(Path.of(path()), local(SMALL, 0, 10));
    Path other = Files.write(folder.resolve("other"), local(SMALL, 0, 20));
    Lake.beforeLock = () -> other.toFile().renameTo(file.toFile());
    try {
      SparkFilters.add(range(20, 30), "lake:" + path(), "id");
    } finally {
      Lake.beforeLock = () -> {};
    }

    assertThat(saved()).isEqualTo(local(SMALL, 0, 30));
  }

  @Test
  void aWriterThatDiedInItsCommitStopsNobody() throws IOException {
    Files.write(folder.resolve(".bloomery-old.ids"), local(SMALL, 0, 10));
    Files.setLastModifiedTime(
        Files.createFile(folder.resolve(".ids.lock.dead")), FileTime.fromMillis(0));

    assertThat(range(0, 50).where(contains("lake:" + folder, "id")).count()).isEqualTo(10);
    SparkFilters.add(range(10, 20), "lake:" + folder + "/ids", "id");

    assertThat(folder.resolve("ids")).hasBinaryContent(local(SMALL, 0, 20));
    assertThat(folder.toFile().list()).hasSize(1);
  }

  @Test
  void aLookupTakesAFolderAGlobOrAnArray() throws IOException {
    Files.write(folder.resolve("a.bloom"), local(SMALL, 0, 2));
    Files.write(folder.resolve("b.bloom"), local(FilterPlan.of(FilterKind.RIBBON, 1, 1e-6), 2, 4));
    Path nested = Files.createDirectory(folder.resolve("day=3")).resolve("[c]");
    Filters.build(Keys.LONG, FilterPlan.of(FilterKind.BITMAP, 9, 0.1), List.of(4L)).save(nested);
    Files.createFile(folder.resolve("_SUCCESS"));
    Files.createFile(folder.resolve("a.bloom.lock"));
    Dataset<Row> rows = range(0, 9);

    Dataset<Row> globbed = rows.where(contains(folder + "/*.bloom", "id"));
    String array = "bloomery_contains(array('%s/b.bloom', '%s'), id)".formatted(folder, nested);

    assertThat(ids(globbed)).isEqualTo(longs(0, 4));
    assertThat(ids(rows.where(contains(folder.toString(), "id")))).isEqualTo(longs(0, 5));
    assertThat(ids(rows.where(array))).isEqualTo(longs(2, 5));
    assertThat(SparkFilters.rate(folder + "/*.bloom", folder + "/a.bloom")).isEqualTo(1e-9 + 1e-6);
    assertThat(globbed.queryExecution().toString()).contains("2 filters, rate 1.00e-06");

    assertThatThrownBy(() -> rows.where(contains(List.of(nested + "", folder + "/x*"), "id")))
        .hasMessageContaining("x* does not exist");
    Files.write(folder.resolve("text"), local(Keys.STRING, List.of("a")));
    assertThatThrownBy(() -> rows.where(contains(folder.toString(), "id")))
        .hasMessageContaining("text has bytes/1 keys");
  }
}
