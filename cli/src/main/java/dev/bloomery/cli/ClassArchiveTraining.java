package dev.bloomery.cli;

import dev.bloomery.cli.command.Bloomery;
import dev.bloomery.cli.output.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs the common commands once, so that the launcher learns which classes to archive. */
final class ClassArchiveTraining {
  private ClassArchiveTraining() {}

  static void runIn(Path folder) throws IOException {
    String list = Files.writeString(folder.resolve("list.txt"), "1\n2\n".repeat(50)).toString();
    String filter = folder.resolve("filter").toString();
    List<String[]> commands =
        List.of(
            new String[] {"build", "-o", filter, "-p", "1%", list},
            new String[] {"check", filter, "-k", "1"},
            new String[] {"build", "-o", filter, "--force", "-n", "1M", "--keys", "long", list},
            new String[] {"add", filter, list},
            new String[] {"check", filter, "-c", list},
            new String[] {"dedupe", "--state", folder.resolve("state").toString(), list},
            new String[] {"dedupe", "--column", "1", list},
            new String[] {"dedupe", "--field", ".", "-n", "1M", list},
            new String[] {"info", filter},
            new String[] {"--help"});
    for (String[] command : commands) {
      OutputStream nowhere = OutputStream.nullOutputStream();
      Bloomery.run(
          new Console(
              InputStream.nullInputStream(), Channels.newChannel(nowhere), nowhere, Map.of()),
          command);
    }
  }
}
