package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.cli.units.Show;
import dev.bloomery.filters.FilterVariant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest extends CommandFixture {
  @Test
  void everyCommandHasHelpWithAnExampleAndIsCompleted() {
    String overview = run("--help").ok();
    String completion = run("completion").ok();
    assertThat(ArgumentParser.commandLine("").getSubcommands().keySet())
        .hasSize(14)
        .allSatisfy(
            name -> {
              assertThat(overview).contains("\n  " + name + " ");
              assertThat(completion).contains("_picocli_bloomery_" + name);
              assertThat(run(name + " --help").ok())
                  .isEqualTo(run("help " + name).ok())
                  .containsPattern("\n  .*bloomery " + name)
                  .doesNotContain("%%", "${");
            });
    assertThat(completion).contains(FilterVariant.all().stream().map(FilterVariant::name).toList());
    assertThat(run("--version").ok()).startsWith("bloomery ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ""                                        | bloomery --help
          frobnicate                                | unknown command 'frobnicate'
          check --nope ~/f                          | unknown option '--nope'
          check                                     | FILTER
          info ~/f ~/g                              | unexpected argument
          build                                     | --output
          build -o -                                | a filter is a file
          build -o ~/no/f                           | no such folder
          build -o ~/f ~/missing                    | missing
          build -o ~/f -p 2                         | between 0 and 1
          build -o ~/f -n 0                         | got '0'
          build -o ~/f --kind tree                  | dynamic-count
          build -o ~/f --kind window                | --window
          build -o ~/f --kind fuse --window 5       | --kind window
          build -o ~/f --transmit 1MB -p 1%         | leave out -p
          build -o ~/f --transmit 1MB --kind cuckoo | bloom and classic
          build -o ~/f --format go --kind fuse      | leave out --kind
          build -o ~/f --format go --seed 1         | leave out --seed
          build -o ~/f --format go --keys uuid      | text, int, long or hex
          build -o ~/f --format bip158              | --block-hash
          dedupe --window 10m                       | min for minutes
          dedupe --window 10 -n 20                  | leave out -n
          plan                                      | -n
          plan --chart ~/c.svg                      | needs -n
          plan -n 9 --chart ~/c.png                 | .svg
          plan -n 9 --chart ~/no/c.svg              | no/c.svg
          plan -n 9 --chart ~/c.svg --kind bitmap   | no rate
          plan -n 5e8 -p 1e-12                      | 2.7e-11
          plan -n 1G --memory 1kB                   | does not fit
          """)
  void aMistakeGetsOneLineAndLeavesNothing(String line, String message) {
    run(line).failsSaying(message);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void planComparesTheKinds() {
    assertThat(run("plan -n 1M -p 1%").ok())
        .hasLineCount(FilterVariant.all().size() + 3)
        .containsPattern("\nclassic +1\\.1\\d MiB +9\\.6\\d? +0\\.01 +yes +no +no +no")
        .containsPattern("\nspectral .* yes +yes +yes +no");
  }

  @Test
  void planSaysWhenARibbonWouldBeSmaller() {
    for (String kind : List.of("", "--kind bloom", "--kind fuse")) {
      assertThat(run("plan -n 10M -p 1% " + kind).ok())
          .contains("ribbon is smaller: 8.04 MiB at 0.01");
    }
    for (String options :
        List.of("-n 10M --kind ribbon", "-n 10M --kind cuckoo", "-n 5 --kind bloom")) {
      assertThat(run("plan " + options).ok()).doesNotContain("is smaller");
    }
  }

  @Test
  void planForetellsWhatBuildMakes() {
    for (String options : List.of("-p 1e-4 --kind bloom", "--memory 1MB --kind cuckoo")) {
      run("build --force -o ~/f -n 400k " + options).ok();
      assertThat(run("plan -n 400k " + options).ok())
          .contains(Show.count(info("~/f").get("bits").getAsLong()));
    }
    assertThat(run("plan -n 1M --transmit 1MB").ok()).containsPattern("packed bytes +9\\d\\d,");
  }

  @Test
  void planTabulatesTheTextbooksRates() {
    assertThat(run("plan --table").ok())
        .containsPattern("\n8 +0.118 +0.0489 +0.0306 +0.024 +0.0217 +0.0216 +0.0229 +0.0255");
  }
}
