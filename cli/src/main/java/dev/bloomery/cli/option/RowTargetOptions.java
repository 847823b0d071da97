package dev.bloomery.cli.option;

import dev.bloomery.cli.input.source.Sources;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.output.OverwriteGuard;
import dev.bloomery.cli.output.RowRouter;
import dev.bloomery.cli.output.RowRouter.Targets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command that selects rows writes them. */
public final class RowTargetOptions {
  @Option(
      names = "--others",
      paramLabel = "FILE",
      description = "Write the lines that are not selected to this file, in the same pass.")
  private @Nullable Path others;

  @Option(
      names = "--output-dir",
      paramLabel = "DIR",
      description =
          "Write each INPUT's selected lines to a file in this folder, with its name and"
              + " compression.")
  private @Nullable Path folder;

  /** What a selection is for. */
  public enum Mode {
    PRINT,
    /** Standard output gets no rows. */
    COUNT,
    /** A state remembers the rows, so that no later run would write them again. */
    REMEMBER
  }

  /** Returns whether {@code --output-dir} was given. */
  public boolean hasFolder() {
    return folder != null;
  }

  /** Returns the value of {@code --output-dir}, if it was given. */
  public @Nullable Path folder() {
    return folder;
  }

  /** Returns whether {@code --others} was given. */
  public boolean hasOthers() {
    return others != null;
  }

  /** Returns the selection of the rows with an answer, after a {@link #prepare}. */
  public RowRouter select(
      boolean wanted, Mode mode, List<String> inputs, List<String> alsoRead, Console console)
      throws IOException {
    prepare(mode, inputs, alsoRead, console);
    boolean prints = mode != Mode.COUNT;
    return new RowRouter(
        wanted, new Targets(prints ? console.out() : null, folder, others, mode == Mode.REMEMBER));
  }

  /**
   * Refuses files that would be lost, and makes the folder.
   *
   * @param inputs the files of rows, where {@code -} is standard input
   * @param alsoRead the other files that the command needs, such as its filter
   */
  public void prepare(Mode mode, List<String> inputs, List<String> alsoRead, Console console)
      throws IOException {
    List<Path> files = new ArrayList<>();
    if (folder != null) {
      if (inputs.isEmpty() || inputs.contains("-")) {
        throw new IllegalArgumentException(
            "--output-dir names each output after its input, so it needs INPUT files");
      }
      for (String input : inputs) {
        Sources.requireReadable(input);
        files.add(Targets.fileOf(folder, input));
      }
    }
    if (others != null) {
      if (others.toString().equals("-")) {
        throw new IllegalArgumentException("--others needs a file, such as ./- or /dev/stderr");
      }
      files.add(others);
    }
    if (!files.isEmpty()) {
      List<String> read = new ArrayList<>(inputs);
      read.addAll(alsoRead);
      prepareFiles(files, read, mode, console);
    }
  }

  private void prepareFiles(List<Path> files, List<String> read, Mode mode, Console console)
      throws IOException {
    console.overlaps().requireDistinct(files, folder == null || mode == Mode.COUNT, read);
    for (Path file : files) {
      OverwriteGuard.requireNoFilter(file);
      if (mode == Mode.REMEMBER && Files.isRegularFile(file) && Files.size(file) > 0) {
        throw new IllegalArgumentException(
            file + " exists, and with --state its lines would not come again; write elsewhere");
      }
    }
    if (folder != null && Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new IllegalArgumentException("--output-dir must be a folder, got the file " + folder);
    } else if (folder != null && !Files.exists(folder)) {
      Files.createDirectories(folder);
    }
  }
}
