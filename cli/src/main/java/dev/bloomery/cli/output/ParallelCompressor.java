package dev.bloomery.cli.output;

import dev.bloomery.cli.input.pipeline.DaemonTasks;
import dev.bloomery.cli.input.source.Compression;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Compresses on all cores, as a row of members that a decoder reads as one stream. Each holds the
 * same number of bytes, so the file does not depend on the threads or on how it was written.
 */
final class ParallelCompressor extends OutputStream {
  private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());
  private static final ExecutorService WORKERS =
      Executors.newFixedThreadPool(THREADS, DaemonTasks.named("bloomery-compress"));

  /** The most plain bytes that wait. A format with long members is fast, and needs few cores. */
  private static final int MOST_BYTES = 16 << 20;

  /** A member's bytes before and after compression. Its buffers serve one member after another. */
  private final class Member {
    final ByteArrayOutputStream plain = new ByteArrayOutputStream(memberBytes);
    final ByteArrayOutputStream packed = new ByteArrayOutputStream();
  }

  private record Task(Member member, Future<?> done) {}

  private final Compression format;
  private final OutputStream sink;
  private final int memberBytes;
  private final int mostTasks;
  private final Deque<Task> tasks = new ArrayDeque<>();
  private Member filling;

  ParallelCompressor(Compression format, OutputStream sink) {
    this.format = format;
    this.sink = sink;
    // A member must be much longer than the distance over which its format finds repeats.
    this.memberBytes = format == Compression.ZSTD ? 4 << 20 : 1 << 20;
    this.mostTasks = Math.min(THREADS + 1, MOST_BYTES / memberBytes);
    this.filling = new Member();
  }

  /** Returns whether to use it. An encoder of xz or lzma takes 94 MiB, and needs long members. */
  static boolean suits(Compression format) {
    return format != Compression.XZ && format != Compression.LZMA;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0, part; done < length; done += part) {
      if (filling.plain.size() == memberBytes) {
        submit();
      }
      part = Math.min(length - done, memberBytes - filling.plain.size());
      filling.plain.write(bytes, offset + done, part);
    }
  }

  @Override
  public void close() throws IOException {
    try (sink) {
      submit();
      while (!tasks.isEmpty()) {
        writeOldest();
      }
    }
  }

  private void submit() throws IOException {
    Member full = filling;
    filling = tasks.size() < mostTasks ? new Member() : writeOldest();
    Future<?> done =
        WORKERS.submit(
            () -> {
              try (OutputStream encoder = format.compress(full.packed)) {
                full.plain.writeTo(encoder);
              }
              return null;
            });
    tasks.add(new Task(full, done));
  }

  /** Waits for the oldest member, writes it, and returns it empty. */
  private Member writeOldest() throws IOException {
    Task oldest = tasks.remove();
    DaemonTasks.await(oldest.done);
    oldest.member.packed.writeTo(sink);
    oldest.member.plain.reset();
    oldest.member.packed.reset();
    return oldest.member;
  }
}
