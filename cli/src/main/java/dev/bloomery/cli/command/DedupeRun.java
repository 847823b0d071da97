package dev.bloomery.cli.command;

import dev.bloomery.AddableFilter;
import dev.bloomery.bloom.MappedBloomFilter;
import dev.bloomery.cli.input.Background;
import dev.bloomery.cli.input.Batch;
import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.Use;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.store.Place;
import dev.bloomery.cli.store.Stored;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One pass of {@code dedupe}, whose saved state must never hold a line that was not written out.
 *
 * <p>A filter on the heap takes each batch first and is saved only between batches, when all that
 * it holds has been flushed. A mapped filter is its own saved state, so it is asked first and takes
 * the keys after the flush.
 *
 * <p>Reading can block for ever and cannot be interrupted, so it has a thread of its own. The
 * caller's thread, which owns the state's lock, stays free to save: every minute, at the end, after
 * a fault in the input, and when the process is told to stop.
 */
final class DedupeRun {
  private static final Duration CHECKPOINT = Duration.ofMinutes(1);

  /** How long a batch may take to get out before the output counts as stuck. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Stored stored;
  private final AddableFilter<byte[]> filter;
  private final @Nullable Place place;
  private final Console console;
  private final ReentrantLock batchLock = new ReentrantLock(true);
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  // These are guarded by batchLock.
  private boolean allWritten = true;
  private boolean unsaved = true;
  private boolean stopped;

  DedupeRun(Stored stored, @Nullable Place place, Console console) {
    this.stored = stored;
    this.filter = stored.addable();
    this.place = place;
    this.console = console;
  }

  void run(Input input, KeyFormat format) throws IOException {
    Thread reader = Background.named("bloomery-dedupe").newThread(() -> read(input, format));
    try (StopSignal signal = new StopSignal(() -> ended.complete(false));
        Closeable finish = this::finish) {
      reader.start();
      boolean warned = false;
      while (!awaitEnd()) {
        save(false);
        if (!warned) {
          warned = warnIfOverCapacity();
        }
      }
    }
  }

  private void read(Input input, KeyFormat format) {
    try {
      input.read(format, Use.DEDUPE, this::pass, () -> {});
      ended.complete(true);
    } catch (IOException | RuntimeException | Error failure) {
      ended.completeExceptionally(failure);
    }
  }

  private void pass(Batch batch) throws IOException {
    batchLock.lock();
    try {
      if (stopped) {
        throw new InterruptedIOException("stopped");
      }
      unsaved = true;
      if (filter instanceof MappedBloomFilter<byte[]> mapped) {
        printThenAdd(batch, mapped);
      } else {
        allWritten = false;
        print(batch, batch.addTo(filter));
        allWritten = true;
      }
    } finally {
      batchLock.unlock();
    }
  }

  private void printThenAdd(Batch batch, MappedBloomFilter<byte[]> mapped) throws IOException {
    int count = batch.keys().size();
    long[] hashes = batch.hashes(mapped.keys());
    boolean[] answers = new boolean[count];
    mapped.mightContainEachHash(hashes, 0, count, answers);
    HashSet64 fresh = new HashSet64(count);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      answers[i] = !answers[i] && fresh.add(hashes[i]);
      if (answers[i]) {
        hashes[kept++] = hashes[i];
      }
    }
    print(batch, batch.byRow(answers, true));
    mapped.addEachHash(hashes, 0, kept, answers);
  }

  private void print(Batch batch, boolean[] isNew) throws IOException {
    batch.write(isNew, true, console.out());
    console.out().flush();
  }

  /** Returns whether the run has ended, or throws what ended it. */
  private boolean awaitEnd() throws IOException {
    try {
      ended.get(CHECKPOINT.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException stillRunning) {
      return false;
    } catch (InterruptedException e) {
      throw Background.interrupted();
    } catch (ExecutionException failure) {
      throw Background.unwrap(failure);
    }
  }

  private void finish() throws IOException {
    if (save(true)) {
      warnIfOverCapacity();
    }
    if (place != null) {
      // A stopping JVM waits no longer than this, and closing renews a mapped file's checksum.
      place.close();
    }
  }

  /** Saves the state unless it holds lines that did not get out, and returns whether all did. */
  private boolean save(boolean last) throws IOException {
    try {
      if (!batchLock.tryLock(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
        return false;
      }
    } catch (InterruptedException e) {
      throw Background.interrupted();
    }
    try {
      stopped = last;
      if (place != null && allWritten && unsaved) {
        place.save(stored.storable());
        unsaved = false;
      }
      return allWritten;
    } finally {
      batchLock.unlock();
    }
  }

  private boolean warnIfOverCapacity() {
    Optional<String> warning = Warnings.overCapacity(stored);
    warning.ifPresent(console::warn);
    return warning.isPresent();
  }
}
