package dev.bloomery.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules for the packages of the module that is being tested. Every module extends it. */
public abstract class PackageContract {
  private static final int MOST_CLASSES = 25;
  private static final Path SOURCES = Path.of("src/main/java");

  /** The compiled packages, without the module's descriptor. */
  private static final Path CLASSES = Path.of("target/classes/dev");

  /** A line of jdeps: a class and its package, and then the same for one that it uses. */
  private static final Pattern USE =
      Pattern.compile("((dev\\.[\\w.]+)\\.[\\w$]+) +-> +((dev\\.[\\w.]+)\\.[\\w$]+)");

  /**
   * Returns the packages that may be large, since they hold the public API or classes of one sort.
   */
  protected Set<String> uniformPackages() {
    return Set.of();
  }

  /** Returns the classes whose own dependencies may close a cycle. */
  protected Set<String> exemptClasses() {
    return Set.of();
  }

  /** Any layer may throw a public exception, so using one is no dependency. */
  @Test
  protected void packagesHaveNoCycles() {
    StringWriter report = new StringWriter();
    PrintWriter out = new PrintWriter(report, true);
    int status =
        ToolProvider.findFirst("jdeps")
            .orElseThrow()
            .run(out, out, "-verbose:class", "-filter:none", CLASSES.toString());
    assertThat(status).as(report::toString).isZero();
    assertThat(report.toString()).contains("dev.bloomery");

    Map<String, Map<String, String>> uses = new TreeMap<>();
    for (Matcher use = USE.matcher(report.toString()); use.find(); ) {
      if (!use.group(2).equals(use.group(4))
          && !use.group(3).endsWith("Exception")
          && !exemptClasses().contains(use.group(1))) {
        uses.computeIfAbsent(use.group(2), unused -> new TreeMap<>())
            .putIfAbsent(use.group(4), use.group(1) + " uses " + use.group(3));
      }
    }
    for (String start : uses.keySet()) {
      assertThat(pathTo(start, start, uses, new HashSet<>())).as("a cycle of packages").isEmpty();
    }
  }

  @Test
  protected void packagesAreSmall() throws IOException {
    try (Stream<Path> files = Files.walk(SOURCES)) {
      Map<String, Long> sizes =
          files
              .filter(PackageContract::isClass)
              .collect(Collectors.groupingBy(PackageContract::packageOf, Collectors.counting()));
      assertThat(sizes).isNotEmpty();
      sizes.values().removeIf(size -> size <= MOST_CLASSES);
      sizes.keySet().removeAll(uniformPackages());
      assertThat(sizes).as("packages of over %d classes", MOST_CLASSES).isEmpty();
    }
  }

  private static boolean isClass(Path file) {
    return file.getFileName().toString().matches("\\w+\\.java");
  }

  private static String packageOf(Path file) {
    return SOURCES.relativize(file.getParent()).toString().replaceAll("\\W", ".");
  }

  /** Returns the uses that lead from one package to another, or none if there is no way. */
  private static List<String> pathTo(
      String goal, String from, Map<String, Map<String, String>> uses, Set<String> seen) {
    for (Map.Entry<String, String> use : uses.getOrDefault(from, Map.of()).entrySet()) {
      if (use.getKey().equals(goal)) {
        return new ArrayList<>(List.of(use.getValue()));
      }
      List<String> rest =
          seen.add(use.getKey()) ? pathTo(goal, use.getKey(), uses, seen) : List.of();
      if (!rest.isEmpty()) {
        rest.add(0, use.getValue());
        return rest;
      }
    }
    return List.of();
  }
}
