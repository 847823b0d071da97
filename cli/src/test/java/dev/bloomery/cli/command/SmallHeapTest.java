package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Ability;
import dev.bloomery.Keys;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import dev.bloomery.internal.spelling.Parse;
import dev.bloomery.redis.testing.RedisServer;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Filters that are larger than the heap. */
class SmallHeapTest extends ProcessFixture {
  private void inSmallHeap(String heap, String... lines) throws Exception {
    for (String line : lines) {
      finish(start(prepare(line, heap).redirectOutput(file("out").toFile()))).ok();
    }
  }

  @ParameterizedTest
  @CsvSource({"counting, 1200k", "d-left, 5M", "cuckoo, 6M", "fuse, 6M", "ribbon, 6500k"})
  void checksAnyKindThatIsLargerThanTheHeap(String kind, String capacity) throws Exception {
    checkInSmallHeap(kind, capacity, 20);
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"counting, 9M", "d-left, 40M", "cuckoo, 48M", "fuse, 48M", "ribbon, 52M"})
  void checksAnyKindOf200Megabytes(String kind, String capacity) throws Exception {
    checkInSmallHeap(kind, capacity, 48);
  }

  private void checkInSmallHeap(String kind, String capacity, int heapMebibytes) throws Exception {
    FilterPlan plan = FilterPlan.of(FilterVariant.named(kind), Parse.count(capacity), 1e-9);
    long members = plan.can(Ability.ADD) ? 1000 : plan.capacity();
    Filters.buildFromHashes(Keys.LONG, plan, LongStream.range(0, members).map(Keys.LONG::hash))
        .save(file("f"));
    assertThat(Files.size(file("f"))).isGreaterThan(heapMebibytes << 20);
    Files.writeString(file("in"), lines(-1000, 1000));
    inSmallHeap("-Xmx" + heapMebibytes + "m", "check ~/f ~/in");
    assertThat(file("out")).hasContent(lines(0, 1000));
  }

  @Test
  void checksACountingFilterInPlaceAndSaysThatAddingNeedsMoreHeap() throws Exception {
    run("build -o ~/f --kind counting -n 2M", "a\n").ok();
    inSmallHeap("-Xmx32m", "check ~/f -k a");
    finish(start(prepare("add ~/f -k b", "-Xmx32m")))
        .failsSaying(file("f").toString(), "BLOOMERY_OPTS");
  }

  @Test
  void aBuildThatOutgrowsTheHeapNamesItsFilterAndNoIdleOption() throws Exception {
    Files.write(file("in"), LongStream.range(0, 100_000).mapToObj(i -> i * 100_000 + "").toList());
    Result result = finish(start(prepare("build --kind bitmap -o ~/f ~/in", "-Xmx32m")));
    result.failsSaying(folder.toString(), "-Xmx");
    assertThat(result.err()).doesNotContain(" -n", " -p");
  }

  @Test
  void aRibbonBuildThatCannotSpillLeavesTheOldFilter() throws Exception {
    run("build --kind ribbon -o ~/f", "a\n").ok();
    Files.writeString(file("in"), "b\n".repeat(2_000_000));
    String line = "build --force --kind ribbon -o ~/f ~/in";
    Result result = finish(start(prepare(line, "-Xmx40m", "-Djava.io.tmpdir=" + file("tmp"))));
    assertThat(result.err()).contains("cannot put keys aside in " + file("tmp"), "TMPDIR");
    assertThat(result.exit()).isEqualTo(2);
    assertThat(run("check ~/f", "a\nb\n").ok()).isEqualTo("a\n");
  }

  @Test
  void buildsARibbonFromMoreHashesThanTheHeapHolds() throws Exception {
    Files.writeString(file("in"), lines(0, 1_000_000).repeat(13));
    inSmallHeap("-Xmx96m", "build --kind ribbon -o ~/spilled ~/in");
    run("build --kind ribbon -o ~/f ~/in").ok();
    assertThat(Files.mismatch(file("spilled"), file("f"))).isEqualTo(-1);
    assertThat(run("check -c ~/spilled ~/in").ok()).isEqualTo("13000000\n");
  }

  @Test
  void movesBloomFiltersLargerThanTheHeapBetweenAllHomes() throws Exception {
    run("build -o ~/a -n 7M", lines(0, 1000)).ok();
    run("build -o ~/b -n 7M", lines(1000, 2000)).ok();
    run("build -o ~/both -n 7M", lines(0, 2000)).ok();
    try (RedisServer server = RedisServer.start()) {
      String url = "redis://" + RedisServer.HOST + ":" + server.port() + "/";
      inSmallHeap(
          "-Xmx32m",
          "copy ~/a " + url + "a",
          "merge -o ~/merged ~/b " + url + "a",
          "pack ~/merged -o ~/delta --since " + url + "a",
          "unpack ~/delta --base ~/a -o " + url + "c",
          "merge --force -o " + url + "a ~/b " + url + "a",
          "pack -o ~/packed " + url + "a",
          "unpack ~/packed -o ~/unpacked",
          "copy " + url + "c ~/copied");
    }
    for (String name : List.of("merged", "unpacked", "copied")) {
      assertThat(Files.mismatch(file(name), file("both"))).as(name).isEqualTo(-1);
    }
  }
}
