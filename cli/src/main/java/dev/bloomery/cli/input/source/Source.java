package dev.bloomery.cli.input.source;

import java.io.InputStream;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * One text: a file, standard input, or a member of an archive.
 *
 * @param text its bytes, as UTF-8 if their encoding is known, and without a byte-order mark
 * @param mark the encoding that its byte-order mark names, if it has one
 */
public record Source(Origin origin, Lookahead text, @Nullable Charset mark) {
  /** Returns whether a decoder gives the text, in pieces that say nothing of a pipe's pauses. */
  public boolean isPacked() {
    return origin.archived() || !origin.compression().isEmpty();
  }

  /** Returns this source with another text, which a stream makes of its own. */
  public Source through(InputStream filter) {
    return new Source(origin, new Lookahead(filter), mark);
  }

  /** Returns the failure to throw for a fault at a line. */
  public InputException fault(long line, String problem) {
    return new InputException(origin.place(line), problem);
  }
}
