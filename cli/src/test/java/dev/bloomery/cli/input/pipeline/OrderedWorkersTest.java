package dev.bloomery.cli.input.pipeline;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.cli.input.Reading;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs that are long enough to be read on several threads. */
class OrderedWorkersTest {
  private static final int ROWS = 300_000;

  private static String numbers(int step) {
    return IntStream.range(0, ROWS / step).mapToObj(i -> i * step + "\n").collect(joining());
  }

  @ParameterizedTest
  @ValueSource(strings = {"--keys=text", "--keys=long", "--column=1"})
  void rowsComeOutWholeAndInOrder(String option) throws IOException {
    BloomFilter<byte[]> filter = Reading.with(option).of(numbers(3)).build(ROWS, 1e-9);
    assertThat(Reading.with(option).of(numbers(1)).check(filter)).isEqualTo(numbers(3));
  }

  @Test
  void onlyTheFirstBlankRowOfAllChunksIsKept() throws IOException {
    String text = numbers(5);
    String blanks = text + text.replace("\n", "\n\n");
    assertThat(Reading.with("--keys=long").of(Reading.ragged(blanks, 500)).dedupe())
        .isEqualTo(text + "\n");
  }

  @Test
  void flawsAreCountedOverAllChunks() throws IOException {
    Reading reading = Reading.with("--keys=long", "--skip-invalid");
    assertThat(reading.of(numbers(1).replace("99999\n", "x\n")).keys()).hasSize(ROWS - 3);
    assertThat(reading.warnings).singleElement().asString().contains("3 invalid", "line 100000:");
  }

  @Test
  void aLongRowKeepsItsPlace() throws IOException {
    String text = numbers(1) + "x".repeat(3 << 20) + "\n" + "y".repeat(5 << 20) + "\n" + numbers(2);
    assertThat(Reading.with().of(text).keys()).isEqualTo(text.lines().toList());
  }

  @Test
  void theRowsAboveAFaultAreAllConsumed() {
    Reading reading = Reading.with("--keys=long").of(numbers(1) + "oops\n");
    int[] rows = {0};
    assertThatIOException()
        .isThrownBy(() -> read(reading, batch -> rows[0] += batch.size()))
        .withMessageContaining("line " + (ROWS + 1));
    assertThat(rows[0]).isEqualTo(ROWS);
  }

  @Test
  void nothingIsConsumedAfterTheConsumerFails() {
    List<Integer> calls = new ArrayList<>();
    Batch.Consumer failing =
        batch -> {
          calls.add(batch.size());
          if (calls.size() == 20) {
            throw new IOException("disk full");
          }
        };
    assertThatIOException()
        .isThrownBy(() -> read(Reading.with().of(numbers(1)), failing))
        .withMessage("disk full");
    assertThat(calls).hasSize(20);
  }

  private static void read(Reading reading, Batch.Consumer consumer) throws IOException {
    reading.input().read(reading.options.newFormat(ReadPurpose.LIST), ReadPurpose.LIST, consumer);
  }
}
