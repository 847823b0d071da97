package dev.bloomery.cli.input.pipeline;

/**
 * The hot loop of a {@link Syntax}. Each has one thread at a time, so it may keep scratch space.
 */
public interface RecordScanner {
  /**
   * Takes records until {@code rows} is full or no whole one is left, and returns where it stopped.
   * The text ends with a line end, and a word may be read from any position in it.
   */
  int scan(byte[] text, int from, int to, BatchBuilder rows) throws BadRecordException;
}
