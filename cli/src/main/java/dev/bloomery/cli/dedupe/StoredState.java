package dev.bloomery.cli.dedupe;

import dev.bloomery.Ability;
import dev.bloomery.AddableHashedFilter;
import dev.bloomery.FilterFullException;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.cli.dedupe.Journal.Entry;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.output.Output;
import dev.bloomery.cli.output.RowRouter;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.cli.store.StateFolder;
import dev.bloomery.cli.units.Show;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/**
 * Passes batches through a {@code --state}, so that each line that it counts as seen has either got
 * out or is in the {@link Journal}. One thread at a time may use it.
 *
 * <p>A state file is asked first, and takes only the lines that then got out. A shared state must
 * take them first, so that one host prints each, and so must a window, where each line changes the
 * answer for the next.
 */
final class StoredState implements Closeable {
  private static final byte[] NO_LINES = {};

  private final OpenFilter open;
  private final FilterLocation location;
  private final RowRouter out;
  private final Console console;
  private final Journal journal;
  private final @Nullable RemainingCapacity headroom;
  private final RecentLines recent = new RecentLines();

  /** Whether the lines that must not be lost go to a reader that can leave. */
  private final boolean piped;

  private boolean recovered;
  private boolean unsaved = true;

  /** Whether the filter may hold lines that are neither out nor in the journal. */
  private boolean unsafeToSave;

  private boolean readerGone;

  StoredState(OpenFilter open, FilterLocation location, RowRouter out, Console console)
      throws IOException {
    this.open = open;
    this.location = location;
    this.out = out;
    this.console = console;
    boolean owed = TrackedWrite.owedAnswer(out);
    // A file's journal lies beside it, and a server's in this host's state folder.
    Object stem = location.isShared() ? StateFolder.prepare(location, "dedupe", console) : location;
    this.journal = new Journal(Path.of(stem + (owed ? ".new" : ".repeats")));
    this.headroom =
        open.filter() instanceof BloomView
            ? new RemainingCapacity(open.bloom(), location.isShared())
            : null;
    this.piped = out.isPiped(owed);
  }

  void pass(Batch batch) throws IOException {
    if (batch.size() == 0) {
      send(() -> out.write(batch, new boolean[0]));
      return;
    }
    if (batch.hasText()) {
      // Not sooner, since a table's header must come first.
      recover();
    }
    if (headroom != null && headroom.isOverfull()) {
      throw new IOException(
          ("%s is over its capacity of %s, and would drop new lines; make a state that grows from"
                  + " the lines seen so far: bloomery dedupe --state NEW LINES >/dev/null")
              .formatted(location, Show.count(open.plan().capacity(), "key")));
    }
    unsaved = true;
    if (open.type().can(Ability.FORGET)) {
      refreshThenPrint(batch);
    } else if (location.isShared()) {
      claimThenPrint(batch);
    } else {
      printThenAdd(batch);
    }
  }

  /** Delivers what earlier runs have left, unless that is done. */
  void recover() throws IOException {
    if (recovered) {
      return;
    }
    recovered = true;
    Entry left = journal.adopt();
    if (left.lines().length == 0) {
      return;
    }
    long[] hashes = left.hashes();
    if (hashes.length > 0 && open.filter() instanceof AddableHashedFilter<byte[]> filter) {
      try {
        int unused =
            addWithinRate(
                hashes.length, (from, to) -> filter.addEachHash(hashes, from, to, new boolean[to]));
      } catch (FilterFullException full) {
        // The lines are owed all the same, and the next new one stops the run.
      }
    }
    send(() -> out.writeLines(left.lines(), TrackedWrite.owedAnswer(out)));
    if (piped) {
      recent.add(left.lines());
      recent.markStored();
    }
    journal.clear();
  }

  private void printThenAdd(Batch batch) throws IOException {
    NewKeys keys = new NewKeys(batch, open);
    int room = headroom == null ? keys.count() : headroom.take(keys.count());
    String stop = room < keys.count() ? batch.cutAtKey(keys.indexOf(room)) : null;
    TrackedWrite delivery = new TrackedWrite(batch, keys.byRow(), out);
    try (Closeable record = () -> keys.addRows(readerGone ? 0 : delivery.reached())) {
      deliver(delivery, false);
    }
    if (stop != null) {
      throw fullAt(stop);
    }
  }

  private void claimThenPrint(Batch batch) throws IOException {
    NewKeys keys = writeDown(batch);
    int claimed = addWithinRate(keys.count(), keys::claim);
    String stop = claimed < keys.count() ? batch.cutAtKey(keys.indexOf(claimed)) : null;
    deliver(new TrackedWrite(batch, keys.byRow(), out), true);
    if (stop != null) {
      throw fullAt(stop);
    }
  }

  private void refreshThenPrint(Batch batch) throws IOException {
    if (location.isShared()) {
      NewKeys unused = writeDown(batch);
    }
    boolean[] isNew = new boolean[batch.keys().size()];
    IOException full = null;
    unsafeToSave = true;
    try {
      ((AddableHashedFilter<byte[]>) open.filter())
          .addEachHash(batch.hashes(open.ours().keys()), 0, isNew.length, isNew);
    } catch (FilterFullException refusal) {
      String stop = batch.cutAtKey((int) refusal.accepted());
      full =
          location.isShared()
              ? fullAt(stop)
              : new IOException(stop + ": " + refusal.getMessage(), refusal);
    }
    deliver(new TrackedWrite(batch, batch.byRow(isNew, true), out), true);
    if (full != null) {
      throw full;
    }
  }

  /**
   * Journals the rows that look new, since a claim that is cut short leaves no word of its keys.
   */
  private NewKeys writeDown(Batch batch) throws IOException {
    NewKeys keys = new NewKeys(batch, open);
    journal.write(new Entry(new TrackedWrite(batch, keys.byRow(), out).owedFrom(0), keys.hashes()));
    return keys;
  }

  /** Returns the error of a state that cannot grow, and would pass its rate with the next line. */
  private IOException fullAt(String line) {
    boolean window = open.type().can(Ability.FORGET);
    String wayOut =
        window
            ? "wait for keys to age out, or start a state with a larger -n"
            : "go on with a state that grows: bloomery check -v %s INPUT | bloomery dedupe --state NEW"
                .formatted(location);
    String capacity = Show.count(open.plan().capacity(), "key");
    return new IOException(
        "%s: %s is full at its capacity of %s, so dedupe stopped before this line, with the state saved; %s"
            .formatted(line, window ? "the window " + location : location, capacity, wayOut));
  }

  private interface RangeAdder {
    void add(int from, int to);
  }

  /** Adds the first of so many new keys, as long as there is room, and returns their number. */
  private int addWithinRate(int count, RangeAdder adder) {
    int done = 0;
    while (done < count) {
      int room = headroom == null ? count : headroom.take(count - done);
      if (room == 0) {
        break;
      }
      adder.add(done, done + room);
      done += room;
    }
    return done;
  }

  /**
   * Writes a batch out, and journals the lines that the state holds and the user may not have got.
   *
   * @param taken whether the filter holds the batch already
   */
  private void deliver(TrackedWrite delivery, boolean taken) throws IOException {
    boolean stored = taken && location.isShared();
    byte[] lines = piped || stored ? delivery.owedFrom(0) : NO_LINES;
    if (stored) {
      // This leaves out what other hosts were first to claim.
      journal.write(Entry.of(lines));
    }
    try {
      delivery.send();
    } catch (Output.ReaderGoneException gone) {
      keepUnread(stored ? lines : NO_LINES, gone);
      throw gone;
    } catch (IOException | RuntimeException | Error failure) {
      if (taken) {
        keep(delivery.owedFrom(delivery.reached()), failure);
      }
      throw failure;
    }
    unsafeToSave = false;
    journal.clear();
    if (piped) {
      recent.add(lines);
      if (location.changesInPlace()) {
        recent.markStored();
      }
    }
  }

  /** Writes something other than a batch's rows. */
  private void send(IORunnable write) throws IOException {
    try {
      write.run();
    } catch (Output.ReaderGoneException gone) {
      readerGone = true;
      if (journal.owing() == null) {
        keepUnread(NO_LINES, gone);
      }
      throw gone;
    }
  }

  /** A reader that has left may not have read the lines before, so no more are saved either. */
  private void keepUnread(byte[] lines, Throwable gone) {
    readerGone = true;
    keep(recent.storedAnd(lines), gone);
  }

  private void keep(byte[] lines, Throwable cause) {
    try {
      journal.write(Entry.of(lines));
      unsafeToSave = false;
    } catch (IOException failure) {
      cause.addSuppressed(failure);
    }
  }

  /** Returns whether the output's reader has left, which ends the command quietly. */
  boolean readerGone() {
    return readerGone;
  }

  void save() throws IOException {
    if (unsaved && !readerGone && !unsafeToSave) {
      location.save(open.storable());
      unsaved = false;
      recent.markStored();
    }
  }

  @Override
  public void close() throws IOException {
    Path owing = journal.owing();
    if (owing != null && !readerGone) {
      console.warn("the next run with this state prints the lines that are left in " + owing);
    }
    journal.close();
  }
}
