package dev.bloomery.benchmarks.report;

/** Starts a JVM and ends it: the least that a command can cost. */
public final class Idle {
  private Idle() {}

  public static void main(String[] arguments) {}
}
