package dev.bloomery.cli.input.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;

/**
 * The control characters at the start of a stream, which tell a binary file from a text.
 *
 * <p>Texts have some too: a terminal's log, Hive's separators, the first lines of a sorted list of
 * passwords. But random bytes have 16 {@link #ODD} ones for each line end, and most binary formats
 * are full of NULs. So UTF-8 passes unless it has more than two for each line.
 */
final class ControlCharacters {
  /** How much of a stream is examined. */
  static final int SAMPLE_BYTES = 4 << 10;

  /** A bit for each that is neither white space nor the start of an escape sequence. */
  private static final int UNPRINTABLE = ~(0x1F << '\t' | 1 << 0x1B);

  /** Those of them that are no separators either, and that terminals have no use for. */
  private static final int ODD = 1 | 0x7 << 0x04 | 0x7FF << 0x10;

  private final ByteBuffer sample;
  private int lines;
  private int kinds;
  private int unprintable;
  private int oddBytes;
  private int oddRuns;

  /** Counts those in a range, but not NULs if they end its records. */
  ControlCharacters(byte[] bytes, int from, int length, boolean nul) {
    sample = ByteBuffer.wrap(bytes, from, Math.min(length, SAMPLE_BYTES));
    for (int i = from, end = sample.limit(); i < end; i++) {
      if ((bytes[i] & 0xFF) < ' ') {
        count(bytes[i], i > from && bytes[i] == bytes[i - 1], nul);
      }
    }
  }

  /** Counts those in the held bytes of a stream. */
  ControlCharacters(Lookahead in, boolean nul) {
    this(in.bytes(), in.start(), in.held(), nul);
  }

  private void count(int control, boolean repeat, boolean nul) {
    int run = repeat ? 0 : 1;
    if (control == '\n' || (nul && control == 0)) {
      lines += run;
    } else if ((UNPRINTABLE >> control & 1) != 0) {
      int odd = ODD >> control & 1;
      kinds |= 1 << control;
      unprintable += run;
      oddBytes += odd;
      oddRuns += odd * run;
    }
  }

  /** Returns whether the bytes are surely no text. */
  boolean areBinary() {
    if (oddRuns > 2 * Math.max(1, lines) && oddBytes >= sample.remaining() / 128) {
      return true;
    }
    // A short or lightly packed file has too few odd ones, but it is no UTF-8 either.
    int variety = Integer.bitCount(kinds);
    boolean dense = variety >= 3 && unprintable > Math.max(2 * lines, sample.remaining() / 16);
    boolean nulAndOthers = variety >= 2 && (kinds & 1) != 0;
    return (dense || nulAndOthers) && !isUtf8();
  }

  /** Returns whether the bytes are UTF-8 without any that are unprintable. */
  boolean areAbsent() {
    return kinds == 0 && isUtf8();
  }

  /** Returns whether the bytes are surely a text, whatever they start with or are called. */
  boolean arePlain() {
    return oddRuns == 0 && isUtf8();
  }

  private boolean isUtf8() {
    CharBuffer chars = CharBuffer.allocate(sample.remaining());
    return !UTF_8.newDecoder().decode(sample.duplicate(), chars, false).isError();
  }
}
