package dev.bloomery.cli.input.pipeline;

import java.io.Flushable;
import java.io.IOException;

/** Where rows go once a filter has answered for each. It is flushed when the input pauses. */
public interface RowSink extends Flushable {
  /** Returns whether it has any use for rows with this answer, so that others may be left out. */
  boolean takes(boolean answer);

  /** Takes a batch, and an answer for each of its rows. */
  void write(Batch batch, boolean[] answers) throws IOException;
}
