package dev.bloomery.benchmarks.report;

import dev.bloomery.Ability;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import java.awt.BasicStroke;
import java.awt.Color;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYChartBuilder;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.Styler.LegendPosition;
import org.knowm.xchart.style.lines.SeriesLines;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Draws every kind's planned bits per key against the rate, and the least that any can take. */
final class SizeChart {
  private static final long KEYS = 10_000_000;
  private static final double[] RATES =
      IntStream.rangeClosed(20, 180).mapToDouble(step -> Math.pow(10, -step / 20.0)).toArray();

  // Okabe and Ito's, which colour-blind readers can tell apart. Further lines are dashed.
  private static final int[] COLOURS = {0x0072b2, 0x56b4e9, 0x009e73, 0xcc79a7, 0xe69f00, 0xd55e00};

  private SizeChart() {}

  static double bound(double rate) {
    return -Math.log(rate) / Math.log(2);
  }

  static void draw() throws IOException {
    XYChart all = panel("Every kind, planned for ten million keys");
    all.getStyler().setYAxisLogarithmic(true);
    XYChart small = panel("The smaller kinds, on a linear scale");
    small.getStyler().setYAxisMin(0.0).setYAxisMax(50.0);
    // It is wide and comes first, so that the ribbon's line shows on it.
    for (XYChart chart : List.of(all, small)) {
      add(chart, "the bound, log2(1/rate)", Arrays.stream(RATES).map(SizeChart::bound).toArray())
          .setLineStyle(new BasicStroke(6))
          .setLineColor(Color.LIGHT_GRAY);
    }

    // Kinds of one size share a line.
    Map<List<Double>, List<String>> lines = new LinkedHashMap<>();
    for (FilterVariant variant : FilterVariant.all()) {
      if (!variant.can(Ability.EXACT)) {
        List<Double> bits =
            Arrays.stream(RATES)
                .mapToObj(rate -> (double) FilterPlan.of(variant, KEYS, rate).bits() / KEYS)
                .toList();
        lines.computeIfAbsent(bits, unused -> new ArrayList<>()).add(variant.name());
      }
    }
    int index = 0;
    for (Map.Entry<List<Double>, List<String>> line : lines.entrySet()) {
      double[] bits = line.getKey().stream().mapToDouble(Double::doubleValue).toArray();
      for (XYChart chart : bits[bits.length - 1] <= 50 ? List.of(all, small) : List.of(all)) {
        add(chart, String.join(", ", line.getValue()), bits)
            .setLineStyle(index < COLOURS.length ? SeriesLines.SOLID : SeriesLines.DASH_DASH)
            .setLineColor(new Color(COLOURS[index % COLOURS.length]));
      }
      index++;
    }
    BitmapEncoder.saveBitmap(
        List.of(all, small),
        2,
        1,
        Report.DOCS.resolve("sizes.png").toString(),
        BitmapEncoder.BitmapFormat.PNG);
  }

  private static XYChart panel(String title) {
    XYChart chart =
        new XYChartBuilder()
            .width(900)
            .height(420)
            .title(title)
            .xAxisTitle("false-positive rate")
            .yAxisTitle("bits per key")
            .build();
    chart
        .getStyler()
        .setXAxisLogarithmic(true)
        .setLegendPosition(LegendPosition.OutsideE)
        .setChartBackgroundColor(Color.WHITE);
    return chart;
  }

  private static XYSeries add(XYChart chart, String name, double[] bits) {
    XYSeries series = chart.addSeries(name, RATES, bits);
    series.setMarker(SeriesMarkers.NONE);
    return series;
  }
}
