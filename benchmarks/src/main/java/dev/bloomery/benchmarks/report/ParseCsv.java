package dev.bloomery.benchmarks.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;

/** Parses a CSV file and does nothing with it: the least that screening one can cost. */
public final class ParseCsv {
  private ParseCsv() {}

  public static void main(String[] arguments) throws IOException {
    try (CSVParser rows = CSVParser.parse(Path.of(arguments[0]), ISO_8859_1, CSVFormat.RFC4180)) {
      System.out.println(rows.stream().mapToLong(row -> row.get(1).length()).sum());
    }
  }
}
