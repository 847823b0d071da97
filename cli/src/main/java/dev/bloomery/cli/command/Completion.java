package dev.bloomery.cli.command;

import dev.bloomery.cli.output.Console;
import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    header = "Print a script that completes commands in bash and zsh.",
    footer = {"Turn it on in this shell:", "  source <(bloomery completion)"})
final class Completion implements Job {
  @Override
  public int run(Console console) throws IOException {
    console.print(AutoComplete.bash("bloomery", ArgumentParser.commandLine("")));
    return OK;
  }
}
