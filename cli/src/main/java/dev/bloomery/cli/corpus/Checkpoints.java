package dev.bloomery.cli.corpus;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.bloomery.cli.input.source.Sources;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.output.RowRouter.Targets;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.cli.units.Show;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Saves a state between shards, so that a killed run resumes and gives the same output.
 *
 * <p>Outputs are written in a hidden folder. A checkpoint syncs them, saves the state, and then
 * moves them out. So a visible output is whole and in the state, and a hidden one either lacks only
 * its move or is written again.
 */
final class Checkpoints {
  /** Between two saves, a run works at least so many times as long as the first of them took. */
  private static final int WORK_PER_SAVE = 10;

  private final FilterLocation state;
  private final @Nullable Path folder;
  private final List<String> unsaved = new ArrayList<>();
  private long due = System.nanoTime();

  /** Takes the folder of the outputs, or null if they go to standard output. */
  Checkpoints(FilterLocation state, @Nullable Path folder) {
    this.state = state;
    this.folder = folder;
  }

  /** Returns the folder in which outputs are written. */
  Path hidden(Path visible) {
    return visible.resolve(".unfinished-" + Path.of(state.toString()).getFileName());
  }

  /** Returns the shards that a stored state lacks, and completes the outputs of the others. */
  List<String> resume(List<String> shards, SeenNgrams seen, Console console) throws IOException {
    List<String> left = new ArrayList<>();
    List<Path> absent = new ArrayList<>();
    for (String shard : shards) {
      Sources.requireReadable(shard);
      if (!seen.hasShard(shard)) {
        left.add(shard);
      } else if (folder != null && !Files.exists(Targets.fileOf(folder, shard))) {
        if (Files.exists(Targets.fileOf(hidden(folder), shard))) {
          publish(folder, shard);
        } else {
          absent.add(Targets.fileOf(folder, shard));
        }
      }
    }
    if (left.size() < shards.size()) {
      console.report(
          "skipped %s that %s has taken before"
              .formatted(Show.count(shards.size() - left.size(), "shard"), state));
    }
    if (!absent.isEmpty()) {
      console.warn(
          "found no output for %s of them, such as %s; to clean those again, start another state"
              .formatted(Show.count(absent.size()), absent.get(0)));
    }
    return left;
  }

  /** Notes a shard that the filter holds whole, and whose output is closed. */
  void add(String shard) {
    unsaved.add(shard);
  }

  /** Returns whether to save now. Standard output cannot be resumed, so it waits for the end. */
  boolean isDue() {
    return folder != null && System.nanoTime() - due >= 0;
  }

  void save(OpenFilter filter) throws IOException {
    long start = System.nanoTime();
    if (folder != null) {
      for (String shard : unsaved) {
        try (FileChannel output = FileChannel.open(Targets.fileOf(hidden(folder), shard), WRITE)) {
          output.force(true);
        }
      }
    }
    state.save(filter.storable());
    if (folder != null) {
      for (String shard : unsaved) {
        publish(folder, shard);
      }
    }
    unsaved.clear();
    long end = System.nanoTime();
    due = end + WORK_PER_SAVE * (end - start);
  }

  private void publish(Path visible, String shard) throws IOException {
    Files.move(Targets.fileOf(hidden(visible), shard), Targets.fileOf(visible, shard), ATOMIC_MOVE);
  }

  /** Removes the hidden folder, once a run has ended well. */
  void finish() throws IOException {
    try {
      if (folder != null) {
        Files.deleteIfExists(hidden(folder));
      }
    } catch (DirectoryNotEmptyException ofAnotherRun) {
      // A killed run over other shards needs its files when it resumes.
    }
  }
}
