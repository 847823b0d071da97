package dev.bloomery.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class ReportTest {
  @Test
  void onlyTheSectionsFiguresAreReplaced() {
    String page = "a\n<!-- x -->\nold\n<!-- /x -->\nb\n";
    assertThat(Report.replace(page, "x", "new\n")).isEqualTo(page.replace("old", "new"));
    assertThatIllegalArgumentException().isThrownBy(() -> Report.replace(page, "y", ""));
  }

  @Test
  void aNarrowMissIsStillAMiss() {
    Targets targets = new Targets();
    targets.atLeast("speed", 3.9999, 4);
    targets.atMost("memory", 200, 250, " MB");
    assertThat(targets.toString())
        .contains("| speed | 4× | 4× | **no** |", "| memory | 200 MB | at most 250 MB | yes |");
  }
}
