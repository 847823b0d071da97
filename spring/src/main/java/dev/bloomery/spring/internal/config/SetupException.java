package dev.bloomery.spring.internal.config;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** A property or an annotation that stops start-up. */
public final class SetupException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String problem;
  private final String wayOut;

  public SetupException(String subject, String problem, String wayOut) {
    super(subject + ": " + problem + ". " + wayOut);
    this.problem = subject + ": " + problem + ".";
    this.wayOut = wayOut;
  }

  /** Has Boot print it without a stack trace. */
  static final class Analyzer extends AbstractFailureAnalyzer<SetupException> {
    @Override
    protected FailureAnalysis analyze(Throwable root, SetupException cause) {
      return new FailureAnalysis(cause.problem, cause.wayOut, cause);
    }
  }
}
