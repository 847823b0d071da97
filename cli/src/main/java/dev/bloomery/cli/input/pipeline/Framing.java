package dev.bloomery.cli.input.pipeline;

/**
 * Where the records of a text can end, and how long they may be.
 *
 * @param end the byte that ends a line
 * @param table whether CR ends a line too, and a record may go on past a line end in quotes
 * @param limit the most bytes in a record, with its end
 */
public record Framing(byte end, boolean table, int limit) {
  public static final Framing TABLE = new Framing((byte) '\n', true, 16 << 20);

  public static final String BAD_QUOTES =
      "a quote is not closed, or text follows a closing quote; --no-quotes reads quotes as plain"
          + " text, and --backslash-escapes reads \\\" as a quote within a cell";

  public boolean isEnd(byte b) {
    return b == end || (table && b == '\r');
  }

  public String tooLong() {
    String problem = "longer than the limit of " + (limit >> 20) + " MiB";
    return table ? "the row is " + problem + ", or a quote is not closed" : problem;
  }
}
