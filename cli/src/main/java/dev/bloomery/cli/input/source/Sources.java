package dev.bloomery.cli.input.source;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the texts in the files that a user names, by taking off one layer after another. */
public final class Sources {
  /** The name that stands for standard input. */
  public static final String STDIN = "-";

  /** How much of a file is at hand to tell how it is written. A pipe gives what has arrived. */
  public static final int SAMPLE_BYTES = 256 << 10;

  /** Takes each text in turn, and reads it to its end. */
  public interface Reader {
    /** Takes one text. */
    void read(Source source) throws IOException;
  }

  private record Mark(Charset charset, Pattern signature, int length) {}

  /** An archive can hold itself. */
  private static final int MAX_LAYERS = 4;

  private static final Pattern ZIP = signature("PK(\\x03\\x04|\\x05\\x06)");
  private static final Pattern SEVEN_ZIP = signature("7z\\xBC\\xAF'\\x1C");
  private static final Pattern TAR = signature("[^\n\r]{100}[0-7 ]{6}.{151}ustar[\\x00 ]");

  /** The names of formats that have a form without a signature, which can look much like text. */
  private static final Pattern BARE_NAME = Pattern.compile(".*\\.(snappy|deflate|zlib|lz4)");

  /**
   * The names of the metadata that macOS archives beside a file. A user's file may have one too.
   */
  private static final Pattern MAC_NAME = Pattern.compile("(.*/)?(\\._[^/]*|\\.DS_Store)");

  /** The signatures of AppleDouble and of {@code .DS_Store}. */
  private static final Pattern MAC_METADATA =
      signature("\\x00(\\x05\\x16\\x07|\\x00\\x00\\x01Bud1)");

  // UTF-32LE is tried first, because its mark starts with that of UTF-16LE.
  private static final List<Mark> MARKS =
      List.of(
          mark(UTF_8),
          mark(Charset.forName("UTF-32LE")),
          mark(Charset.forName("UTF-32BE")),
          mark(UTF_16LE),
          mark(UTF_16BE));

  private final Charset encoding;
  private final boolean nul;
  private final Reader reader;
  private boolean mayWait;

  /**
   * Makes a reader of files.
   *
   * @param encoding that of text without a byte-order mark; UTF-8 lets any bytes through
   * @param nul whether records end in NUL
   */
  public Sources(Charset encoding, boolean nul, Reader reader) {
    this.encoding = encoding;
    this.nul = nul;
    this.reader = reader;
  }

  /** Refuses a name that cannot be read, without opening it, since opening a named pipe waits. */
  public static void requireReadable(String name) throws InputException {
    File file = new File(name);
    if (name.equals(STDIN)) {
      return;
    } else if (!file.exists()) {
      throw new InputException(name, "no such file");
    } else if (file.isDirectory()) {
      throw new InputException(name, "is a directory");
    } else if (!file.canRead()) {
      throw new InputException(name, "permission denied");
    }
  }

  /** Returns whether a name is that of a regular file, which has a size and never pauses. */
  public static boolean isFile(String name) {
    return !name.equals(STDIN) && new File(name).isFile();
  }

  /** Reads the files in order, and flushes {@code idle} before each read that may wait. */
  public void read(List<String> names, InputStream stdin, Flushable idle, boolean printsRows)
      throws IOException {
    try (Progress progress = Progress.onTerminal(names, printsRows)) {
      for (String input : names) {
        mayWait = !isFile(input);
        try (InputStream file = input.equals(STDIN) ? null : new FileInputStream(input)) {
          String name = file == null ? "standard input" : input;
          InputStream raw = new MonitoredStream(file == null ? stdin : file, name, idle, progress);
          unwrap(raw, new Origin(input, name, UTF_8, List.of(), false), input, 0);
        }
      }
    }
  }

  private void unwrap(InputStream in, Origin origin, String fileName, int layers)
      throws IOException {
    String name = origin.name();
    if (layers > MAX_LAYERS) {
      throw new InputException(name, "is packed more than " + MAX_LAYERS + " times; unpack it");
    }
    Lookahead start = new Lookahead(in);
    UnreadableFormat.refuse(start, origin);
    Compression compression = Compression.of(start, fileName).orElse(null);
    if (compression != null) {
      List<Compression> all = new ArrayList<>(origin.compression());
      all.add(compression);
      try (InputStream content = compression.open(start, name, mayWait)) {
        unwrap(
            content,
            new Origin(origin.input(), name, UTF_8, all, origin.archived()),
            "",
            layers + 1);
      }
    } else if (start.startsWith(ZIP)) {
      Archives.readZip(start, origin, members(origin, layers));
    } else if (start.startsWith(SEVEN_ZIP)) {
      Archives.readSevenZip(start, origin, members(origin, layers));
    } else if (isTar(start)) {
      Archives.readTar(start, name, members(origin, layers));
    } else if (BARE_NAME.matcher(fileName).matches()
        && !new ControlCharacters(start, nul).areAbsent()) {
      throw new InputException(
          name, "seems to be bare snappy, deflate or lz4 data, which has no header; unpack it");
    } else {
      reader.read(decode(start, origin));
    }
  }

  private Archives.Members members(Origin archive, int layers) {
    return (member, content) -> {
      String name = archive.name() + "/" + member.replaceAll("\\p{Cntrl}", "?");
      Lookahead start = new Lookahead(content);
      if (!(MAC_NAME.matcher(member).matches() && start.startsWith(MAC_METADATA))) {
        unwrap(
            start, new Origin(archive.input(), name, UTF_8, List.of(), true), member, layers + 1);
      }
    };
  }

  /** A tar file starts as a record that ends in NUL does, and such a record must not wait. */
  private boolean isTar(Lookahead start) throws IOException {
    return (nul && mayWait) ? TAR.matcher(start.head()).lookingAt() : start.startsWith(TAR);
  }

  private Source decode(Lookahead bytes, Origin origin) throws IOException {
    Charset marked = null;
    for (Mark mark : MARKS) {
      if (marked == null && bytes.startsWith(mark.signature)) {
        marked = mark.charset;
        bytes.drop(mark.length);
      }
    }
    Charset charset = marked == null ? encoding : marked;
    Lookahead decoded =
        charset.equals(UTF_8)
            ? bytes
            : new Lookahead(new Transcoder(bytes, charset, origin.name()));
    if (!nul) {
      decoded.dropNuls();
    }
    if (!mayWait) {
      decoded.hold(SAMPLE_BYTES);
    }
    Lookahead text = new Lookahead(new TextOnlyStream(decoded, origin.name(), nul));
    text.more(Math.max(decoded.held(), SAMPLE_BYTES));
    boolean ascii = charset.canEncode() && Arrays.equals("\n".getBytes(charset), new byte[] {'\n'});
    Charset output = ascii ? charset : UTF_8;
    return new Source(
        new Origin(origin.input(), origin.name(), output, origin.compression(), origin.archived()),
        text,
        marked);
  }

  private static Pattern signature(String pattern) {
    return Pattern.compile(pattern, Pattern.DOTALL);
  }

  private static Mark mark(Charset charset) {
    byte[] bytes = "\uFEFF".getBytes(charset);
    return new Mark(
        charset, signature(HexFormat.of().withPrefix("\\x").formatHex(bytes)), bytes.length);
  }
}
