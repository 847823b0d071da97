package dev.bloomery.counting;

import dev.bloomery.FilterHeader;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import java.io.IOException;

/** The table of both spectral filters, which differ only in their rule. The file records it. */
final class SpectralTable extends CounterTable {
  private SpectralTable(Cells cells, GroupedCounters counters, Rule rule) {
    super(cells, counters, rule);
  }

  static SpectralTable allocate(Cells cells, Rule rule) {
    return new SpectralTable(cells, GroupedCounters.allocate(cells.size()), rule);
  }

  static SpectralTable read(Spec<?> spec, Header header, Payload payload) throws IOException {
    Cells cells = Cells.parse(spec, header.shape(BloomPlan.SHAPE_LENGTH + 1));
    return new SpectralTable(
        cells, GroupedCounters.read(cells.size(), payload), ruleIn(header.summary()));
  }

  SpectralTable copy() {
    return new SpectralTable(cells, ((GroupedCounters) counters).copy(), rule);
  }

  static Rule ruleIn(FilterHeader header) {
    long code = Header.shapeOf(header, BloomPlan.SHAPE_LENGTH + 1)[BloomPlan.SHAPE_LENGTH];
    return Limits.checkCode("rule", code, 2) == 0 ? Rule.MINIMUM_SELECTION : Rule.MINIMAL_INCREASE;
  }

  @Override
  public long[] shape() {
    return cells.shape.numbers(rule == Rule.MINIMUM_SELECTION ? 0 : 1);
  }
}
