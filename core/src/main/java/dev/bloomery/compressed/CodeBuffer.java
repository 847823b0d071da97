package dev.bloomery.compressed;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a {@link RangeEncoder} writes: pages, since the code can be longer than an array. */
final class CodeBuffer implements AutoCloseable {
  static final int HEAP_PAGE_BYTES = 1 << 16;
  static final int MAPPED_PAGE_BYTES = 1 << 30;

  private final List<ByteBuffer> pages = new ArrayList<>();
  private final @Nullable FileChannel file;
  private byte[] page = new byte[256];
  private int used;

  private CodeBuffer(@Nullable FileChannel file) {
    this.file = file;
  }

  static CodeBuffer onHeap() {
    return new CodeBuffer(null);
  }

  /** On Unix the file has no name from the start, so not even a killed process leaves it behind. */
  static CodeBuffer inTemporaryFile() {
    try {
      return new CodeBuffer(
          FileChannel.open(
              Files.createTempFile("bloomery", ".code"), READ, WRITE, DELETE_ON_CLOSE));
    } catch (IOException failure) {
      throw cannotKeep(failure);
    }
  }

  /** Appends the low byte of a value. */
  void put(int value) {
    if (used == page.length) {
      turnPage();
    }
    page[used++] = (byte) value;
  }

  /** Returns the pages, which outlive {@link #close}. */
  List<ByteBuffer> finish() {
    turnPage();
    try {
      for (long at = 0; file != null && at < file.size(); at += MAPPED_PAGE_BYTES) {
        pages.add(file.map(MapMode.READ_ONLY, at, Math.min(MAPPED_PAGE_BYTES, file.size() - at)));
      }
    } catch (IOException failure) {
      throw cannotKeep(failure);
    }
    return pages;
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException failure) {
      throw cannotKeep(failure);
    }
  }

  private void turnPage() {
    ByteBuffer full = ByteBuffer.wrap(page, 0, used);
    if (file == null) {
      pages.add(full);
    }
    try {
      while (file != null && full.hasRemaining()) {
        file.write(full);
      }
    } catch (IOException failure) {
      throw cannotKeep(failure);
    }
    page = new byte[Math.min(HEAP_PAGE_BYTES, 2 * used)];
    used = 0;
  }

  private static UncheckedIOException cannotKeep(IOException failure) {
    return new UncheckedIOException(
        "the packed filter is too large for the heap, and cannot be kept in "
            + System.getProperty("java.io.tmpdir")
            + ": "
            + failure.getMessage(),
        failure);
  }
}
