package dev.bloomery.cli.dedupe;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Deque;

/** The last lines that were written to a pipe, which a reader that leaves may never have read. */
final class RecentLines {
  /** Linux lets a pipe hold up to 1 MiB, and the reader has a buffer of its own. */
  private static final int UNREAD_BYTES = 2 << 20;

  private final Deque<byte[]> stored = new ArrayDeque<>();
  private final Deque<byte[]> unstored = new ArrayDeque<>();
  private long bytes;

  /** Takes whole lines, and lets go of those that the reader must have read by now. */
  void add(byte[] lines) {
    if (lines.length == 0) {
      return;
    }
    unstored.add(lines);
    bytes += lines.length;
    while (bytes - oldest().getFirst().length >= UNREAD_BYTES) {
      bytes -= oldest().removeFirst().length;
    }
  }

  private Deque<byte[]> oldest() {
    return stored.isEmpty() ? unstored : stored;
  }

  /** Notes that the stored state now counts all lines so far as seen. */
  void markStored() {
    stored.addAll(unstored);
    unstored.clear();
  }

  /** Returns those that the stored state counts as seen, followed by some more. */
  byte[] storedAnd(byte[] more) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    stored.forEach(all::writeBytes);
    all.writeBytes(more);
    return all.toByteArray();
  }
}
