package dev.bloomery.cli.dedupe;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The lines that a state may count as seen although they have not got out, kept on disk for the
 * next run to deliver.
 *
 * <p>Each run has a file of its own, which only its owner can read. It holds the file's lock, so a
 * file that can be locked was left by a run that has ended. The file starts with the offset of its
 * entry, or 0. An entry is written in full before that offset names it, so a kill leaves the old
 * entry or the new one.
 */
final class Journal implements Closeable {
  /**
   * Lines that are owed.
   *
   * @param hashes those of their keys that the state may still lack
   */
  @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
  record Entry(byte[] lines, long[] hashes) {
    static Entry of(byte[] lines) {
      return new Entry(lines, new long[0]);
    }
  }

  private record Locked(Path path, FileChannel channel) implements Closeable {
    @Override
    public void close() throws IOException {
      channel.close();
    }
  }

  private final Path folder;
  private final String prefix;
  private @Nullable Locked own;

  /** Where the entry ends, or 0 if there is none. */
  private long end;

  /** Takes the path that the names of its files start with. No file is made until one is needed. */
  Journal(Path stem) {
    this.folder = stem.toAbsolutePath().resolveSibling("");
    this.prefix = stem.getFileName() + ".";
  }

  /** Replaces this run's entry. */
  void write(Entry entry) throws IOException {
    if (entry.lines.length == 0) {
      clear();
      return;
    }
    ByteBuffer bytes =
        ByteBuffer.allocate(
            2 * Integer.BYTES + entry.lines.length + entry.hashes.length * Long.BYTES);
    bytes.putInt(entry.lines.length).putInt(entry.hashes.length).put(entry.lines);
    bytes.asLongBuffer().put(entry.hashes);
    long start = Math.max(end, Long.BYTES);
    put(bytes.clear(), start);
    put(ByteBuffer.allocate(Long.BYTES).putLong(0, start), 0);
    end = start + bytes.capacity();
  }

  /** Notes that this run owes nothing. */
  void clear() throws IOException {
    if (end > 0) {
      put(ByteBuffer.allocate(Long.BYTES), 0);
      end = 0;
    }
  }

  /** Returns the file, if lines are owed. */
  @Nullable Path owing() {
    return own == null || end == 0 ? null : own.path;
  }

  /** Makes what ended runs have left this run's entry, and returns it. */
  Entry adopt() throws IOException {
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    LongStream.Builder hashes = LongStream.builder();
    List<Locked> left = new ArrayList<>();
    try (Closeable unlock = () -> IOUtils.close(left.toArray(Closeable[]::new));
        DirectoryStream<Path> files = Files.newDirectoryStream(folder, this::isJournal)) {
      for (Path path : files) {
        Locked file = lock(path);
        if (file != null) {
          left.add(file);
          Entry entry = read(file);
          lines.write(entry.lines);
          Arrays.stream(entry.hashes).forEach(hashes);
        }
      }
      Entry all = new Entry(lines.toByteArray(), hashes.build().toArray());
      write(all);
      for (Locked file : left) {
        Files.delete(file.path);
      }
      return all;
    }
  }

  private boolean isJournal(Path path) {
    String name = path.getFileName().toString();
    // Another user's is theirs to deliver.
    return name.startsWith(prefix) && name.endsWith(".journal") && Files.isWritable(path);
  }

  /** Returns null if another run has the file, or has had it and deleted it. */
  private static @Nullable Locked lock(Path path) throws IOException {
    FileChannel channel;
    try {
      channel = FileChannel.open(path, READ, WRITE);
    } catch (NoSuchFileException taken) {
      return null;
    }
    try {
      if (channel.tryLock() != null && Files.exists(path)) {
        return new Locked(path, channel);
      }
    } catch (OverlappingFileLockException heldByThisProcess) {
      // That is another run too.
    }
    channel.close();
    return null;
  }

  private static Entry read(Locked file) throws IOException {
    long start = file.channel.size() == 0 ? 0 : get(file, 0, Long.BYTES).getLong();
    if (start == 0) {
      return Entry.of(new byte[0]);
    }
    ByteBuffer counts = get(file, start, 2 * Integer.BYTES);
    int length = counts.getInt();
    int keys = counts.getInt();
    long linesStart = start + counts.capacity();
    byte[] lines = get(file, linesStart, length).array();
    ByteBuffer stored = get(file, linesStart + length, (long) keys * Long.BYTES);
    long[] hashes = new long[keys];
    stored.asLongBuffer().get(hashes);
    return new Entry(lines, hashes);
  }

  private static ByteBuffer get(Locked file, long position, long length) throws IOException {
    if (position < 0 || length < 0 || length > file.channel.size() - position) {
      throw new IOException(
          file.path + " is damaged; take the unprinted lines that it shows, and delete it");
    }
    ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(length));
    IOUtils.readFully(file.channel.position(position), bytes);
    return bytes.flip();
  }

  private void put(ByteBuffer bytes, long position) throws IOException {
    try {
      // Another run may take a new file for a left one before it is locked.
      while (own == null) {
        own = lock(Files.createTempFile(folder, prefix, ".journal"));
      }
      while (bytes.hasRemaining()) {
        own.channel.write(bytes, position + bytes.position());
      }
    } catch (IOException failure) {
      throw new IOException(
          "cannot keep unprinted lines in " + folder + ": " + failure.getMessage(), failure);
    }
  }

  /** Deletes this run's file, unless lines are owed. */
  @Override
  public void close() throws IOException {
    try (Locked file = own) {
      if (file != null && end == 0) {
        Files.deleteIfExists(file.path);
      }
    }
  }
}
