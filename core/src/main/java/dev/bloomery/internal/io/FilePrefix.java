package dev.bloomery.internal.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Tells from a file's first bytes whether it is a filter with a seed, which is a secret, or with
 * parts. Going by the bytes covers every writer, also one that only copies a file.
 */
final class FilePrefix {
  /** The bytes of a header up to the end of its seed; see docs/format.md. */
  static final int BYTES = 40;

  private static final byte[] MAGIC = {(byte) 0x89, 'B', 'L', 'O', 'O', 'M', '\r', '\n'};
  private static final byte[] NO_SEED = new byte[Long.BYTES];
  private static final int FLAGS_AT = 10;
  private static final int SPLIT = 2;

  private FilePrefix() {}

  static boolean hasSeed(byte[] start) {
    return isFilter(start)
        && !Arrays.equals(start, BYTES - Long.BYTES, BYTES, NO_SEED, 0, Long.BYTES);
  }

  static boolean hasSeed(Path file) throws IOException {
    try {
      return hasSeed(read(file));
    } catch (AccessDeniedException unreadable) {
      // A file can be replaced without being read, and its mode then already keeps people out.
      return true;
    }
  }

  static boolean isIndex(Path file) throws IOException {
    byte[] start = read(file);
    return isFilter(start) && (start[FLAGS_AT] & SPLIT) != 0;
  }

  private static boolean isFilter(byte[] start) {
    return start.length >= BYTES && Arrays.equals(start, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
  }

  private static byte[] read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      return in.readNBytes(BYTES);
    }
  }
}
