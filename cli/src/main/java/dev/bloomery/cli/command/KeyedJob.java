package dev.bloomery.cli.command;

import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.option.FormatOptions;
import dev.bloomery.cli.option.KeyOptions;
import dev.bloomery.cli.option.SharedHelp;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that takes keys to a filter that exists. */
abstract class KeyedJob implements Job {
  @Parameters(index = "0", paramLabel = "FILTER", description = SharedHelp.FILTER)
  String filter = "";

  @Parameters(index = "1..*", paramLabel = "INPUT", description = SharedHelp.INPUT)
  List<String> files = new ArrayList<>();

  @Option(
      names = {"-k", "--key"},
      paramLabel = "KEY",
      description = "Take this key instead of standard input. Repeat it for several.")
  List<String> keys = new ArrayList<>();

  @Mixin KeyOptions keyOptions = new KeyOptions();
  @Mixin FormatOptions foreign = new FormatOptions();

  @Override
  public String subject() {
    return filter;
  }

  @Override
  public final int run(Console console) throws IOException {
    Kernels.choose(null, files);
    Input input = keyOptions.input(keys, files, console);
    keyOptions.requireKnownType(input, foreign);
    try (FilterLocation location = foreign.location(filter, console)) {
      return run(input, location, console);
    }
  }

  final List<String> sources() {
    return KeyOptions.sources(keys, files);
  }

  abstract int run(Input input, FilterLocation location, Console console) throws IOException;
}
