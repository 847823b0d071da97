package dev.bloomery.cli.input;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.testing.KeySpellings.Composite;
import dev.bloomery.testing.KeySpellings.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeySpellingsTest {
  @ParameterizedTest
  @MethodSource("dev.bloomery.testing.KeySpellings#all")
  void aValueHasTheCommonHashOrIsRefused(Spelling value) throws IOException {
    KeyFormat format = KeyFormat.named(value.type(), 1, false);
    assertThat(format.keys().id()).isEqualTo(value.id());
    assertThat(hashes(format, value.text())).isEqualTo(Stream.ofNullable(value.hash()).toList());
  }

  @ParameterizedTest
  @MethodSource("dev.bloomery.testing.KeySpellings#composites")
  void aCompositeTakesAValueForEachInnermostField(Composite key) throws IOException {
    String cells = key.values().stream().map(Object::toString).collect(joining(","));
    assertThat(hashes(KeyFormat.stored(key.id(), null), cells)).containsExactly(key.hash());
  }

  private static List<Long> hashes(KeyFormat format, String value) throws IOException {
    List<Long> hashes = new ArrayList<>();
    Reading.with("-k", value)
        .input()
        .read(
            format,
            ReadPurpose.CHECK,
            batch -> batch.keys().forEach(key -> hashes.add(format.keys().hash(key))));
    return hashes;
  }
}
