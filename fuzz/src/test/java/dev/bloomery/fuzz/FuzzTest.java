package dev.bloomery.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.Jazzer;
import dev.bloomery.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Puts each target through Jazzer and through {@link Extremes}, as README.md describes. */
class FuzzTest {
  private static final int SECONDS = Integer.getInteger("fuzz.seconds", 20);

  // Jazzer starts by indexing every class it can see, and the whole JDK's would fill the heap.
  private static final String MODULES =
      "java.instrument,java.logging,jdk.attach,jdk.management,jdk.unsupported";

  static Stream<Target> targets() {
    String wanted = System.getProperty("fuzz.targets", ".*");
    return Targets.ALL.stream().filter(target -> target.name().matches(wanted));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("targets")
  void loadsOrRefusesEveryInput(Target target) throws Exception {
    Path folder = folderOf(target);
    Path corpus = Files.createDirectories(folder.resolve("corpus"));
    List<byte[]> seeds = target.seeds().get();
    for (int i = 0; i < seeds.size(); i++) {
      // If seeds were refused, the fuzzer would test nothing and still pass.
      target.attempt().run(seeds.get(i), folder.resolve("input"));
      Files.write(corpus.resolve("seed-" + i), seeds.get(i));
    }

    assertPasses(target, jazzer(target), "jazzer.log");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("targets")
  void loadsOrRefusesExtremeValues(Target target) throws Exception {
    assertPasses(target, ChildJvm.command(jvmOptions(target), Extremes.class), "extremes.log");
  }

  private static void assertPasses(Target target, ProcessBuilder jvm, String logName)
      throws Exception {
    Path log = folderOf(target).resolve(logName);
    int status =
        jvm.directory(folderOf(target).toFile()).redirectOutput(log.toFile()).start().waitFor();
    List<String> lines = Files.readAllLines(log, ISO_8859_1);
    List<String> ending = lines.subList(Math.max(0, lines.size() - 60), lines.size());
    assertThat(status).as("%s, from %s:%n%s%n", target, log, String.join("\n", ending)).isZero();
    System.out.println(target + ": " + lines.get(lines.size() - 1));
  }

  private static Path folderOf(Target target) throws IOException {
    return Files.createDirectories(Path.of("target", "fuzz", target.name()));
  }

  private static List<String> jvmOptions(Target target) {
    return List.of(
        "-Xmx64m",
        "--limit-modules=" + MODULES,
        "-XX:-OmitStackTraceInFastThrow",
        "-D" + Harness.TARGET_PROPERTY + "=" + target);
  }

  private static ProcessBuilder jazzer(Target target) {
    return ChildJvm.command(
        jvmOptions(target),
        Jazzer.class,
        "--target_class=" + Harness.class.getName(),
        "--instrumentation_includes=dev.bloomery.**",
        "--instrumentation_excludes=dev.bloomery.fuzz.**",
        "--custom_hook_includes=dev.bloomery.**",
        "--mutator_framework=false",
        "-max_total_time=" + SECONDS,
        "-timeout=20",
        "-artifact_prefix=corpus/",
        "corpus");
  }
}
