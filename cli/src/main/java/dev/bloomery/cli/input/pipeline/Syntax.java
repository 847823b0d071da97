package dev.bloomery.cli.input.pipeline;

import dev.bloomery.cli.input.source.Source;
import java.io.IOException;

/** An input format: how a text is cut into records, and where their keys are. */
public interface Syntax {
  /** Reads a source to its end, and gives its records to the pipeline. */
  void read(Source source, Pipeline pipeline) throws IOException;
}
