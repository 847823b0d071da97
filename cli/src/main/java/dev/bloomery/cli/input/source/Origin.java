package dev.bloomery.cli.input.source;

import java.nio.charset.Charset;
import java.util.List;

/**
 * Where some text came from.
 *
 * @param input the file as the user named it
 * @param name what messages call the text, which may be one member of an archive
 * @param charset the text's encoding if other tools can cut its lines, or else UTF-8
 * @param compression the layers around the text, from the outside in
 * @param archived whether the text is a member of an archive
 */
public record Origin(
    String input, String name, Charset charset, List<Compression> compression, boolean archived) {

  /** Returns whether the text is a regular file as it lies, which can be read at any position. */
  boolean isPlainFile() {
    return !archived && compression.isEmpty() && Sources.isFile(input);
  }

  /** Returns a place for a message. Line 0 is that of an argument, which has no lines. */
  public String place(long line) {
    return line == 0 ? name : name + ", line " + line;
  }
}
