package dev.bloomery.screening;

/** One way of writing a list of domains. It may remember what the list's earlier lines said. */
interface DomainSyntax {
  /**
   * Reads a line if it is of this syntax, and returns whether it was.
   *
   * @param line the line as it was written
   * @param content the line without its comment and outer white space
   * @throws InvalidKeyException if the line is of this syntax, but malformed
   */
  boolean read(String line, String content, ParsedLine verdict);
}
