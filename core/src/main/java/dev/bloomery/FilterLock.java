package dev.bloomery;

import dev.bloomery.internal.io.WriterLock;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * The right to write one filter file. Hold it from load to save, so that no other writer's keys are
 * lost in between. The thread that took it can still save or map the file. Readers need no lock,
 * and a lock dies with its process.
 */
public final class FilterLock implements Closeable {
  private final WriterLock lock;

  private FilterLock(WriterLock lock) {
    this.lock = lock;
  }

  /**
   * Locks a filter file, which need not exist yet.
   *
   * @throws IOException if another writer still has it once {@code patience} has passed
   */
  public static FilterLock acquire(Path path, Duration patience) throws IOException {
    return new FilterLock(WriterLock.acquire(path, patience));
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
