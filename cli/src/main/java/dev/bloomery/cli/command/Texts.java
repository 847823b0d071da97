package dev.bloomery.cli.command;

/** Help that several commands share. */
final class Texts {
  static final String FILTER = "A filter's file, or redis://HOST:PORT/NAME.";
  static final String INPUT =
      "Files to read, plain or in gzip, bzip2, xz or zstd. None, or -, is standard input.";

  private Texts() {}
}
