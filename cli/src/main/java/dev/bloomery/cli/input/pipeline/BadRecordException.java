package dev.bloomery.cli.input.pipeline;

/** Says why the record at hand ends the reading. Only the pipeline knows which line that is. */
public final class BadRecordException extends Exception {
  private static final long serialVersionUID = 1;

  public BadRecordException(String problem) {
    super(problem, null, false, false);
  }
}
