package dev.bloomery.compat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Keys;
import dev.bloomery.testing.Prerequisites;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.zip.GZIPInputStream;

/** A folder that holds a filter written by a real library, its keys, and that library's answers. */
record Fixture(Path folder) {
  static final Keys<String> HEX = Keys.BYTES.from(HexFormat.of()::parseHex);

  static Fixture named(String name) {
    Path folder = Path.of("../../shared/fixtures", name);
    Prerequisites.require(Files.isDirectory(folder), folder + " is missing");
    return new Fixture(folder);
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  List<String> lines(String name) throws IOException {
    if (Files.exists(file(name))) {
      return Files.readAllLines(file(name));
    }
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file(name + ".gz")))) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }

  /** Returns the cells of a table's rows, without its header. */
  List<String[]> rows(String name) throws IOException {
    return lines(name).stream().skip(1).map(line -> line.split("\t", -1)).toList();
  }

  String param(String name) throws IOException {
    Properties params = new Properties();
    try (Reader reader = Files.newBufferedReader(file("params.txt"))) {
      params.load(reader);
    }
    return params.getProperty(name, "0");
  }

  long number(String name) throws IOException {
    return Long.parseLong(param(name));
  }

  /** Returns the keys that the fixture's lines stand for. */
  Keys<String> keys() throws IOException {
    return switch (param("keys")) {
      case "hex" -> HEX;
      case "long" -> Keys.LONG.from(Long::parseLong);
      default -> Keys.STRING;
    };
  }
}
