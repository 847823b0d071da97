package dev.bloomery.cli.command;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns arguments into a job. */
@Command(
    name = "bloomery",
    synopsisSubcommandLabel = "COMMAND",
    description =
        "Remembers huge sets of keys in little memory. A filter never misses a key that it was"
            + " given, and mistakes another for one of them at no more than the rate you choose.",
    footer = {
      "Drop repeated lines, keeping their order:",
      "  bloomery dedupe urls.txt",
      "Build a filter from a list, and print the lines that are on it:",
      "  bloomery build -o blocked.bloom blocked.txt",
      "  bloomery check blocked.bloom visits.txt",
      "See a command's options and more examples:",
      "  bloomery check --help"
    })
final class ArgumentParser {
  private static final List<Supplier<Job>> JOBS =
      List.of(
          Plan::new,
          Build::new,
          Check::new,
          Dedupe::new,
          Add::new,
          Remove::new,
          Count::new,
          Merge::new,
          Pack::new,
          Unpack::new,
          Copy::new,
          Info::new,
          Verify::new,
          Completion::new);

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private ArgumentParser() {}

  static Job parse(String... arguments) {
    if (arguments.length > 0 && arguments[0].equals("help")) {
      return parse(
          Stream.concat(Arrays.stream(arguments).skip(1), Stream.of("--help"))
              .toArray(String[]::new));
    }
    try {
      ParseResult root =
          commandLine(arguments.length == 0 ? "" : arguments[0]).parseArgs(arguments);
      ParseResult last = root.hasSubcommand() ? root.subcommand() : root;
      if (root.isVersionHelpRequested()) {
        return printing("bloomery " + version() + "\n");
      } else if (root.isUsageHelpRequested() || last.isUsageHelpRequested()) {
        return printing(last.commandSpec().commandLine().getUsageMessage(Help.Ansi.OFF));
      } else if (last.commandSpec().userObject() instanceof Job job) {
        return job;
      }
      throw new IllegalArgumentException("name a command; see 'bloomery --help'");
    } catch (ParameterException mistake) {
      throw new IllegalArgumentException(describe(mistake), mistake);
    }
  }

  /** Returns the grammar of one command, or of all if none has this name. Each takes time. */
  static CommandLine commandLine(String name) {
    List<Job> all = JOBS.stream().map(Supplier::get).toList();
    List<Job> named =
        all.stream().filter(job -> job.getClass().getSimpleName().equalsIgnoreCase(name)).toList();
    CommandLine root = withHelp(new ArgumentParser());
    (named.isEmpty() ? all : named).forEach(job -> root.addSubcommand(withHelp(job)));
    // A key may well start with an @.
    return root.setExpandAtFiles(false);
  }

  private static CommandLine withHelp(Object command) {
    CommandSpec spec = CommandSpec.forAnnotatedObject(command);
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
    spec.usageMessage()
        .optionListHeading(spec.positionalParameters().isEmpty() ? "%n" : "")
        .abbreviateSynopsis(true)
        .sortOptions(false)
        .descriptionHeading("%n")
        .parameterListHeading("%n")
        .commandListHeading("%nCommands:%n")
        .footerHeading("%n");
    return new CommandLine(spec);
  }

  private static String describe(ParameterException mistake) {
    CommandSpec command = mistake.getCommandLine().getCommandSpec();
    String message = String.valueOf(mistake.getMessage());
    if (mistake instanceof UnmatchedArgumentException unmatched) {
      String what = command.parent() == null ? "unknown command" : "unexpected argument";
      message =
          "%s '%s'"
              .formatted(
                  unmatched.isUnknownOption() ? "unknown option" : what,
                  unmatched.getUnmatched().get(0));
    }
    return "%s%s; see '%s --help'"
        .formatted(
            Character.toLowerCase(message.charAt(0)),
            message.substring(1),
            command.qualifiedName());
  }

  private static String version() {
    return Objects.requireNonNullElse(
        ArgumentParser.class.getPackage().getImplementationVersion(), "(not packaged)");
  }

  private static Job printing(String text) {
    return console -> {
      console.print(text);
      return Job.OK;
    };
  }
}
