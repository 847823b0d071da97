package dev.bloomery.cli.command;

import picocli.CommandLine.Option;

/** The options that say where a new filter goes. */
final class TargetOptions {
  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILTER",
      description = "Where the result goes.")
  String name = "";

  @Option(names = "--force", description = "Replace what is there already.")
  boolean force;
}
