package dev.bloomery.spark.internal.job;

import dev.bloomery.spark.internal.store.FilterFile;
import java.io.IOException;
import java.util.List;

/**
 * The stored filters that a job starts from. No lock is held while it runs: it {@linkplain #check
 * checks} them under the lock of its commit, and starts over if another writer came first.
 */
record Snapshot(List<FilterFile> files, Reader reader) {
  private static final int ATTEMPTS = 10;

  /** Finds the filters as they are now. */
  interface Reader {
    List<FilterFile> read() throws IOException;
  }

  /** A job that stores nothing unless it returns. */
  interface Attempt<T> {
    T run(Snapshot snapshot) throws IOException;
  }

  /** Runs a job, and again whenever it fails while the filters change under it. */
  static <T> T retrying(Reader reader, Attempt<T> job) throws IOException {
    for (int attempt = 1; ; attempt++) {
      Snapshot snapshot = new Snapshot(reader.read(), reader);
      try {
        return job.run(snapshot);
      } catch (Exception failure) {
        if (attempt == ATTEMPTS || !snapshot.explains(failure)) {
          throw failure;
        }
      }
    }
  }

  /** Throws if another writer has changed the filters. */
  void check() throws IOException {
    List<FilterFile> now = reader.read();
    if (!now.equals(files)) {
      throw new IOException("another writer changed " + now + ", so nothing was saved");
    }
  }

  private boolean explains(Exception failure) {
    try {
      return !reader.read().equals(files);
    } catch (IOException | RuntimeException another) {
      failure.addSuppressed(another);
      return false;
    }
  }
}
