package dev.bloomery.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that the manual's relative links lead to files and headings that exist. */
class ManualLinksTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:)([^)]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)");

  @Test
  void everyLinkResolves() throws IOException {
    List<Path> pages = new ArrayList<>();
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      docs.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
    }
    Stream.of("README.md", "CHANGELOG.md", "examples/README.md")
        .map(ROOT::resolve)
        .forEach(pages::add);

    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      brokenLinks(page).forEach(link -> broken.add(page + ": " + link));
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void missingFilesAndHeadingsAreFound(@TempDir Path folder) throws IOException {
    String text =
        """
        # Spark (`spark`)
        ## Keys
        ## Keys
        ```sh
        # comment
        ```
        [a](#spark-spark) [b](page.md#keys-1) [c](https://example.com/#x)
        [d](gone.md) [e](page.md#keys-2) [f](#comment)
        """;
    assertThat(brokenLinks(Files.writeString(folder.resolve("page.md"), text)))
        .containsExactly("gone.md", "page.md#keys-2", "#comment");
  }

  private static List<String> brokenLinks(Path page) throws IOException {
    List<String> broken = new ArrayList<>();
    for (String link : outsideCode(LINK, page)) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      if (!Files.exists(target) || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
        broken.add(link);
      }
    }
    return broken;
  }

  /** Names the headings as GitHub does, which numbers those that repeat. */
  private static Set<String> anchors(Path page) throws IOException {
    Set<String> anchors = new HashSet<>();
    for (String heading : outsideCode(HEADING, page)) {
      String name =
          heading.toLowerCase(Locale.ROOT).replaceAll("(?U)[^\\w -]", "").replace(' ', '-');
      String anchor = name;
      for (int repeat = 1; !anchors.add(anchor); repeat++) {
        anchor = name + "-" + repeat;
      }
    }
    return anchors;
  }

  private static List<String> outsideCode(Pattern pattern, Path page) throws IOException {
    String prose = Files.readString(page).replaceAll("(?s)```.*?```", "");
    return pattern.matcher(prose).results().map(match -> match.group(1)).toList();
  }
}
