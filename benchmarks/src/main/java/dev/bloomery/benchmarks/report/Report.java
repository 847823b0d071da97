package dev.bloomery.benchmarks.report;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Measures sections of docs/performance.md, and writes each between its markers there. */
public final class Report {
  static final Path DOCS = Path.of("docs");

  private Report() {}

  public static void main(String[] arguments) throws Exception {
    Map<String, Callable<String>> sections = new LinkedHashMap<>();
    sections.put("bloom", BloomSections::peers);
    sections.put("keys", BloomSections::otherKeys);
    sections.put("jvms", BloomSections::otherJvms);
    sections.put("threads", BloomSections::threads);
    sections.put("homes", BloomSections::otherHomes);
    sections.put("family", FamilySection::measure);
    sections.put("kinds", KindsSection::measure);
    sections.put("growing", GrowingSection::measure);
    sections.put("ribbon", RibbonSection::measure);
    sections.put("redis", RedisSection::measure);
    sections.put("spring", () -> printedBy("spring-example/benchmark"));
    sections.put("spark", () -> printedBy("spark/benchmark"));
    sections.put("command", CommandSection::measure);
    sections.put("corpus", CorpusSection::measure);
    sections.put("accuracy", AccuracySection::measure);
    List<String> chosen =
        List.copyOf(arguments.length > 0 ? List.of(arguments) : sections.keySet());
    sections.put("scale", ScaleSection::measure);
    if (!sections.keySet().containsAll(chosen)) {
      System.err.println("the sections are " + sections.keySet() + ", got " + chosen);
      System.exit(2);
    }
    for (Map.Entry<String, Callable<String>> section : sections.entrySet()) {
      if (chosen.contains(section.getKey())) {
        String figures = section.getValue().call();
        System.out.println(figures);
        Path page = DOCS.resolve("performance.md");
        Files.writeString(page, replace(Files.readString(page), section.getKey(), figures));
      }
    }
  }

  /** Runs a module's own benchmark, which keeps its framework off the others' class path. */
  private static String printedBy(String script) throws IOException, InterruptedException {
    Process program = new ProcessBuilder(script).redirectError(Redirect.INHERIT).start();
    String tables = new String(program.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (program.waitFor() != 0) {
      throw new IOException(script + " failed");
    }
    return tables.strip() + "\n";
  }

  static String replace(String page, String section, String figures) {
    String opening = "<!-- " + section + " -->\n";
    int from = page.indexOf(opening);
    int to = page.indexOf("<!-- /" + section + " -->");
    if (from < 0 || to < from) {
      throw new IllegalArgumentException("the page has no markers for section " + section);
    }
    return page.substring(0, from) + opening + figures + page.substring(to);
  }
}
