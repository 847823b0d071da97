package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Ability;
import dev.bloomery.filters.FilterVariant;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KindsTest extends CommandFixture {
  static List<FilterVariant> kinds() {
    return FilterVariant.all();
  }

  static Stream<FilterVariant> lasting() {
    return kinds().stream().filter(kind -> !kind.can(Ability.FORGET));
  }

  static Stream<FilterVariant> approximate() {
    return kinds().stream().filter(kind -> !kind.can(Ability.EXACT));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void answersAlikeWhenMapped(FilterVariant kind) throws IOException {
    build(kind, "f", lines(0, 1000));
    List<String> commands =
        List.of(
            "check ~/f",
            "count ~/f",
            "info ~/f",
            "verify ~/f",
            "merge --force -o ~/m ~/f ~/f",
            "info ~/m");
    List<Result> loaded = commands.stream().map(line -> run(line, lines(500, 1500))).toList();
    mapEveryFilter();
    assertThat(commands.stream().map(line -> run(line, lines(500, 1500)))).isEqualTo(loaded);
    run("copy ~/f ~/g").ok();
    assertThat(file("g")).hasSameBinaryContentAs(file("f"));
    damage("f");
    run("check ~/f", "1\n").failsSaying("damaged");
  }

  private void build(FilterVariant kind, String name, String keys) {
    String size = !kind.can(Ability.ADD) || kind.can(Ability.EXACT) ? "" : "-n 3000";
    run("build " + size + " --kind " + kind + " -o ~/" + name, keys).ok();
  }

  private static void refusesNaming(Result result, FilterVariant kind, String ableKind) {
    FilterVariant stored = kind.can(Ability.PACK) ? FilterVariant.of(kind.kind()) : kind;
    result.failsSaying("a " + stored + " filter cannot", "the kinds that can", ableKind);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void buildsChecksDescribesAndCopies(FilterVariant kind) throws IOException {
    build(kind, "f", lines(0, 1000));
    assertThat(run("check ~/f", lines(500, 1500)).ok()).isEqualTo(lines(500, 1000));
    assertThat(run("check -v ~/f", lines(500, 1500)).ok()).isEqualTo(lines(1000, 1500));
    assertThat(info("~/f").get("kind").getAsString()).isEqualTo(kind.toString());
    assertThat(info("~/f").get("estimated_keys").getAsLong()).isBetween(950L, 1050L);
    assertThat(run("verify ~/f").ok()).endsWith(": ok\n");
    run("copy ~/f ~/g").ok();
    assertThat(file("g")).hasSameBinaryContentAs(file("f"));
    damage("f");
    run("check ~/f -k 1").failsSaying("damaged");
    run("verify ~/f").failsSaying("damaged");
  }

  @ParameterizedTest
  @MethodSource("lasting")
  void buildsWithoutACapacityEvenFromRepeatsOrNothing(FilterVariant kind) {
    run("build -o ~/f --kind " + kind, lines(0, 2000).repeat(10)).ok();
    assertThat(run("check -c ~/f", lines(0, 4000)).ok()).isEqualTo("2000\n");
    run("build -o ~/empty --kind " + kind).ok();
    assertThat(run("check ~/empty -k 1").exit()).isEqualTo(1);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void addsOrNamesTheKindsThatCan(FilterVariant kind) {
    build(kind, "f", "1\n");
    Result result = run("add ~/f -k 2");
    if (!kind.can(Ability.ADD)) {
      refusesNaming(result, kind, "bloom");
    } else {
      result.ok();
      assertThat(run("check ~/f", lines(0, 4)).ok()).isEqualTo("1\n2\n");
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void removesOrNamesTheKindsThatCan(FilterVariant kind) {
    build(kind, "f", lines(0, 100));
    Result result = run("remove ~/f", lines(50, 103));
    if (kind.can(Ability.REMOVE)) {
      result.warnsSaying("3 keys");
      assertThat(run("check ~/f", lines(0, 100)).ok()).isEqualTo(lines(0, 50));
    } else {
      refusesNaming(result, kind, "cuckoo");
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void countsOrNamesTheKindsThatCan(FilterVariant kind) {
    build(kind, "f", "1\n".repeat(300) + "2\n");
    Result result = run("count ~/f", "1\n2\n3\n");
    if (kind.can(Ability.COUNT)) {
      assertThat(result.ok()).isEqualTo("300\t1\n1\t2\n0\t3\n");
    } else {
      refusesNaming(result, kind, "spectral");
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void mergesOrNamesTheKindsThatCan(FilterVariant kind) {
    build(kind, "a", lines(0, 100));
    build(kind, "b", lines(100, 200));
    Result result = run("merge -o ~/c ~/a ~/b");
    if (kind.can(Ability.MERGE)) {
      result.ok();
      assertThat(run("check ~/c", lines(0, 300)).ok()).isEqualTo(lines(0, 200));
    } else {
      refusesNaming(result, kind, "counting");
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void holdsTheStateOfDedupeOrNamesTheKindsThatCan(FilterVariant kind) {
    build(kind, "f", "1\n");
    Result result = run("dedupe --state ~/f", "1\n2\n2\n");
    if (kind.can(Ability.DEDUPE)) {
      assertThat(result.ok()).isEqualTo("2\n");
    } else {
      refusesNaming(result, kind, "scalable");
    }
  }

  @ParameterizedTest
  @MethodSource("approximate")
  void fillsAMemoryBudget(FilterVariant kind) {
    assertThat(run("build -o ~/f -n 10k --memory 100kB --kind " + kind, lines(0, 10_000)).exit())
        .isZero();
    assertThat(info("~/f").get("bytes").getAsLong()).isBetween(50_000L, 100_000L);
  }

  @Test
  void aFullFilterNamesTheLineAndStaysAsItWas() throws IOException {
    run("build -o ~/f --kind cuckoo -n 100", "a\n").ok();
    byte[] before = Files.readAllBytes(file("f"));
    run("add ~/f", lines(0, 5000)).failsSaying("line", "full", "-n");
    assertThat(file("f")).hasBinaryContent(before);
  }

  @Test
  void aGrowingFilterRemovesUntilDedupeHasFilledIt() throws IOException {
    run("build -o ~/f --kind growing", lines(0, 10)).ok();
    run("add ~/f", lines(10, 20_000)).ok();
    run("remove ~/f", lines(0, 19_000)).ok();
    assertThat(Files.size(file("f"))).isLessThan(10_000);
    assertThat(run("dedupe --state ~/f", lines(18_990, 20_000)).ok())
        .isEqualTo(lines(18_990, 19_000));
    byte[] before = Files.readAllBytes(file("f"));
    run("remove ~/f -k 19000").failsSaying("filled by dedupe");
    assertThat(file("f")).hasBinaryContent(before);
  }

  @Test
  void dedupeGrowsByTheKindThatItIsGiven() {
    assertThat(run("dedupe --kind growing", "a\nb\na\n").ok()).isEqualTo("a\nb\n");
    assertThat(run("dedupe --kind growing --state ~/f", "a\n").ok()).isEqualTo("a\n");
    assertThat(run("dedupe --kind growing --state ~/f", "a\nb\n").ok()).isEqualTo("b\n");
    assertThat(info("~/f").get("kind").getAsString()).isEqualTo("growing");
    run("dedupe --kind scalable --state ~/f").failsSaying("the kind growing");
    run("dedupe --kind bloom").failsSaying("scalable or growing");
    run("dedupe --kind growing --window 5").failsSaying("no --kind");
  }

  @Test
  void aBitmapTakesOnlyNumbers() {
    run("build -o ~/f --kind bitmap --keys text").failsSaying("long");
    run("build -o ~/f --kind bitmap", "-1\n").failsSaying("-1");
    assertThat(folder).isEmptyDirectory();
  }
}
