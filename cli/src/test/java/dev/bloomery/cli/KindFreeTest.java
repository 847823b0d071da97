package dev.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Filter;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KindFreeTest {
  private static final Pattern LIBRARY_CLASS =
      Pattern.compile("dev\\.bloomery\\.(?!cli\\.|compat\\.)(\\w+\\.)??[A-Z]\\w+");

  /** Returns the classes of our own filters that a source file names. */
  private static Set<Class<?>> filtersNamedIn(Path source) throws Exception {
    Set<Class<?>> filters = new HashSet<>();
    for (Matcher name = LIBRARY_CLASS.matcher(Files.readString(source)); name.find(); ) {
      Class<?> type = Class.forName(name.group());
      if (Filter.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
        filters.add(type);
      }
    }
    return filters;
  }

  @Test
  void theCommandNamesTheClassOfNoKindInAnyHome() throws Exception {
    List<String> uses = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      for (Path source : files.filter(Files::isRegularFile).toList()) {
        filtersNamedIn(source)
            .forEach(
                type ->
                    uses.add(
                        source.getName(source.getNameCount() - 2) + ": " + type.getSimpleName()));
      }
    }
    assertThat(uses).isEmpty();
  }
}
