package dev.bloomery.cli.input;

/** One file, or standard input. */
final class Source {
  private Source() {}

  static String place(String name, long line) {
    return name + ", line " + line;
  }
}
