package dev.bloomery.internal.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Tells from a file's first bytes whether it is a filter with a seed, which is a secret. Going by
 * the bytes covers every writer, also one that only copies a file.
 */
final class PrivateSeed {
  /** The bytes of a header up to the end of its seed; see docs/format.md. */
  static final int PREFIX_BYTES = 40;

  private static final byte[] MAGIC = {(byte) 0x89, 'B', 'L', 'O', 'O', 'M', '\r', '\n'};
  private static final byte[] NO_SEED = new byte[Long.BYTES];

  private PrivateSeed() {}

  static boolean isIn(byte[] start) {
    return start.length >= PREFIX_BYTES
        && Arrays.equals(start, 0, MAGIC.length, MAGIC, 0, MAGIC.length)
        && !Arrays.equals(start, PREFIX_BYTES - Long.BYTES, PREFIX_BYTES, NO_SEED, 0, Long.BYTES);
  }

  static boolean isIn(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      return isIn(in.readNBytes(PREFIX_BYTES));
    } catch (AccessDeniedException unreadable) {
      // A file can be replaced without being read, and its mode then already keeps people out.
      return true;
    }
  }
}
