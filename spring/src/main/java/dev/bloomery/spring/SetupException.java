package dev.bloomery.spring;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** A property or an annotation that stops start-up. */
final class SetupException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String problem;
  private final String wayOut;

  SetupException(String subject, String problem, String wayOut) {
    super(subject + ": " + problem + ". " + wayOut);
    this.problem = subject + ": " + problem + ".";
    this.wayOut = wayOut;
  }

  static SetupException ofProperty(String filter, String property, String problem, String wayOut) {
    return new SetupException("bloomery.filters." + filter + "." + property, problem, wayOut);
  }

  /** Has Boot print it without a stack trace. */
  static final class Analyzer extends AbstractFailureAnalyzer<SetupException> {
    @Override
    protected FailureAnalysis analyze(Throwable root, SetupException cause) {
      return new FailureAnalysis(cause.problem, cause.wayOut, cause);
    }
  }
}
