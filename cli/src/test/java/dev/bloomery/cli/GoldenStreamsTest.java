package dev.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.AddableFilter;
import dev.bloomery.Filter;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.List;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Filters that release 1.1.0 serialized, of every kind and key type, must open for ever.
 *
 * <p>Each entry of the zip is one stream of four objects: a filter, the name of its class, a list
 * of keys of which it holds the first hundred, and what it answered for each.
 */
class GoldenStreamsTest {
  private static final String GOLDEN = "src/test/resources/golden-streams.zip";
  private static final int MEMBERS = 100;

  /** Stands for a user's own function. The streams name it. */
  enum Negation implements Function<Long, Long> {
    INSTANCE;

    @Override
    public Long apply(Long key) {
      return -key;
    }
  }

  static List<String> entries() throws IOException {
    try (ZipFile zip = new ZipFile(GOLDEN)) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("entries")
  @SuppressWarnings("unchecked")
  void answersAsWhenItWasWritten(String entry) throws Exception {
    try (ZipFile zip = new ZipFile(GOLDEN);
        ObjectInputStream in = new ObjectInputStream(zip.getInputStream(zip.getEntry(entry)))) {
      Filter<Object> filter = (Filter<Object>) in.readObject();
      assertThat(filter).isInstanceOf(Class.forName((String) in.readObject()));
      List<Object> keys = (List<Object>) in.readObject();
      boolean[] answers = new boolean[keys.size()];
      filter.mightContainEach(keys, answers);
      assertThat(answers).isEqualTo(in.readObject());
      assertThat(keys.subList(0, MEMBERS)).allMatch(filter::mightContain);

      if (filter instanceof AddableFilter<Object> addable) {
        Object absent = keys.stream().filter(key -> !filter.mightContain(key)).findFirst().get();
        assertThat(addable.add(absent)).isTrue();
        assertThat(filter.mightContain(absent)).isTrue();
      }
    }
  }
}
