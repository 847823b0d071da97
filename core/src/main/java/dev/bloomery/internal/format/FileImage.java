package dev.bloomery.internal.format;

import dev.bloomery.FilterHeader;
import java.io.IOException;
import java.io.OutputStream;

/** The file that a filter would be saved as. Its payload is not read until it is written. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record FileImage(Spec<?> spec, long[] shape, long payloadBytes, Envelope.Body body) {
  /** Returns the file's header. */
  public FilterHeader header() {
    return Header.summaryOf(spec, shape, payloadBytes);
  }

  /** Writes the whole file. */
  public void write(OutputStream out) throws IOException {
    Envelope.write(out, spec, shape, payloadBytes, body);
  }
}
