package dev.bloomery.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;

/**
 * Compiles each Java block of the README and docs/, and runs it unless it needs a server or only
 * declares something. The comment after a println is what it must print.
 *
 * <p>A block becomes a method of a subclass of a {@link Scope}, whose fields are the names that the
 * block takes as given. Outside the README, Bloomery's packages and the usual ones of the JDK need
 * no import.
 */
public final class Manual {
  /** The module that checks a page, where that is not {@code examples}. */
  private static final Map<String, String> CHECKED_IN =
      Map.of(
          "redis.md", "redis",
          "spark.md", "spark",
          "spring.md", "spring-example",
          "guard.md", "spring-example");

  private static final Path ROOT = Path.of("..");
  private static final List<String> JDK_PACKAGES =
      List.of("io", "nio.file", "security", "time", "util", "util.function", "util.stream");
  private static final Pattern DECLARATION = Pattern.compile("\\s*(@|interface |class )");

  /** What a block runs in. Relative paths go to {@link #folder}. */
  public abstract static class Scope {
    public Path folder;
    public PrintStream printed;

    /** Returns the packages to import, besides the usual ones. */
    public List<String> packages() {
      return List.of();
    }

    /** Returns whether a block can only be compiled. */
    public boolean needsServer(String block) {
      return false;
    }

    /** Makes what a block expects to find, such as files. */
    public void prepare(String block) throws Exception {}

    /** Is overridden by the block. */
    public void runBlock() throws Exception {}
  }

  private final Scope scope;
  private final Path work;

  private Manual(Scope scope, Path work) {
    this.scope = scope;
    this.work = work;
  }

  /** Returns a test for each block of the pages that this module checks. */
  public static List<DynamicTest> tests(String module, Scope scope, Path work) throws IOException {
    Manual manual = new Manual(scope, work);
    List<DynamicTest> tests = new ArrayList<>();
    for (Path page : pages()) {
      String name = page.getFileName().toString();
      if (CHECKED_IN.getOrDefault(name, "examples").equals(module)) {
        String imports = name.equals("README.md") ? "" : manual.imports();
        for (String block : matches("(?s)```java\n(.*?)```", Files.readString(page))) {
          String title = name + ": " + block.lines().findFirst().orElseThrow();
          tests.add(DynamicTest.dynamicTest(title, () -> manual.check(imports, block)));
        }
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
          .filter(file -> file.toString().endsWith(".md"))
          .toList();
    }
  }

  private String imports() throws IOException {
    List<String> packages = new ArrayList<>(scope.packages());
    JDK_PACKAGES.forEach(name -> packages.add("java." + name));
    for (String module : List.of("core", "compat", "screening", "redis")) {
      String info = Files.readString(ROOT.resolve(module + "/src/main/java/module-info.java"));
      matches("exports ([\\w.]+);", info).stream()
          .filter(name -> ClassLoader.getSystemResource(name.replace('.', '/')) != null)
          .forEach(packages::add);
    }
    return packages.stream().map(name -> "import " + name + ".*;\n").collect(joining())
        + "import static java.nio.charset.StandardCharsets.UTF_8;\n";
  }

  private void check(String imports, String block) throws Exception {
    Map<Boolean, String> parts =
        block.lines().collect(partitioningBy(line -> line.startsWith("import "), joining("\n")));
    String code =
        parts.get(false).replace("Path.of(", "folder.resolve(").replace("System.out", "printed");
    boolean declares = DECLARATION.matcher(code).lookingAt();
    Path folder = Files.createTempDirectory(work, "block");
    compile(
        folder,
        "%s%s\npublic class Block extends %s {\n%s\n}"
            .formatted(
                imports,
                parts.get(true),
                scope.getClass().getCanonicalName(),
                declares ? code : "public void runBlock() throws Exception {\n" + code + "\n}"));
    if (!declares && !scope.needsServer(block)) {
      assertThat(run(folder, block).lines()).isEqualTo(matches("println.*; +// (.*)", block));
    }
  }

  private static void compile(Path folder, String source) throws IOException {
    Path file = Files.writeString(folder.resolve("Block.java"), source);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    String[] options = {
      "-proc:none", "-encoding", "UTF-8", "-cp", System.getProperty("java.class.path"), file + ""
    };
    int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, options);
    assertThat(status).withFailMessage(() -> errors.toString(UTF_8)).isZero();
  }

  private static String run(Path folder, String block) throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Scope compiled = (Scope) loader.loadClass("Block").getConstructor().newInstance();
      compiled.folder = folder;
      compiled.printed = new PrintStream(printed, true, UTF_8);
      compiled.prepare(block);
      compiled.runBlock();
    }
    return printed.toString(UTF_8);
  }

  private static List<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
