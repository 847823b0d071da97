package dev.bloomery.cli.input.pipeline;

/**
 * Thrown by a scanner that meets records which are no whole lines, and so could not be printed as
 * slices of the text. The lines are rewritten, and scanned again.
 */
public final class RewriteRequest extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Turns some whole lines into others, in which the scanner finds nothing more to rewrite. */
  public interface Rewriter {
    byte[] rewrite(byte[] text, int from, int to);
  }

  final transient Rewriter rewriter;

  public RewriteRequest(Rewriter rewriter) {
    super(null, null, false, false);
    this.rewriter = rewriter;
  }
}
