package dev.bloomery.cli.input.pipeline;

import dev.bloomery.cli.input.source.Source;
import java.io.IOException;

/** One way to cut a text into records and to find the values that are their keys. */
public interface Syntax {
  /** Reads a source to its end, and gives its records to the pipeline. */
  void read(Source source, Pipeline pipeline) throws IOException;
}
