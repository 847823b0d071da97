package dev.bloomery.benchmarks.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * Real text as JSON Lines: Debian's dict-gcide and the manual pages, in documents of about 4 kB.
 *
 * <p>Each shard has all of it, with the alphabet rotated by the shard's number. That keeps the
 * lengths of words and how well they compress, and makes the n-grams new. One document in ten is
 * followed by a planted copy of an earlier one.
 */
final class TextCorpus {
  private static final Path DICTIONARY = Path.of("/usr/share/dictd/gcide.dict.dz");
  private static final Path MANUALS = Path.of("/usr/share/man/man1");
  private static final int MANUAL_CHARACTERS = 15_000_000;
  private static final int DOCUMENT_CHARACTERS = 4000;
  private static final int ITEM_WORDS = 30;

  /** A blank line ends an entry of the dictionary, and a line of markup a manual's paragraph. */
  private static final Pattern BREAK = Pattern.compile("\n(?:\\..*)?(?=\n)|\n\\..*");

  private static final Pattern SPACES = Pattern.compile("[\\s\\p{Cntrl}]+");

  private final List<String> documents = new ArrayList<>();
  private final StringBuilder document = new StringBuilder();

  TextCorpus() throws IOException {
    if (!Files.exists(DICTIONARY)) {
      throw new IOException(DICTIONARY + " is missing; install dict-gcide");
    }
    add(DICTIONARY);
    try (Stream<Path> files = Files.list(MANUALS)) {
      long characters = 0;
      for (Path page : files.sorted().toList()) {
        if (characters < MANUAL_CHARACTERS
            && page.toString().endsWith(".gz")
            && !Files.isSymbolicLink(page)) {
          characters += add(page);
        }
      }
    }
  }

  private int add(Path gzip) throws IOException {
    String text;
    try (InputStream in = new GZIPInputStream(Files.newInputStream(gzip))) {
      text = new String(in.readAllBytes(), UTF_8);
    }
    for (String lines : BREAK.split(text, -1)) {
      String paragraph = SPACES.matcher(lines).replaceAll(" ").strip();
      if (!paragraph.isEmpty()) {
        document.append(paragraph).append('\n');
      }
      if (document.length() >= DOCUMENT_CHARACTERS) {
        documents.add(document.toString());
        document.setLength(0);
      }
    }
    return text.length();
  }

  /** Writes a shard, whose number is below 26. */
  void writeShard(Path file, int number) throws IOException {
    SplittableRandom random = new SplittableRandom(number);
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int i = 0; i < documents.size(); i++) {
        out.write(toJson(number + "-" + i, documents.get(i), number));
        if (i % 10 == 9) {
          out.write(toJson("copy", documents.get(random.nextInt(i)), number));
        }
      }
    }
  }

  /** Writes test items, each a few words of one of the first shard's documents. */
  void writeItems(Path file, int count) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int i = 0; i < count; i++) {
        List<String> words = List.of(SPACES.split(documents.get(documents.size() / count * i), -1));
        out.write(toJson("item", String.join(" ", words.subList(0, ITEM_WORDS)), 0));
      }
    }
  }

  private static String toJson(String id, String text, int rotation) {
    StringBuilder json = new StringBuilder("{\"id\":\"").append(id).append("\",\"text\":\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\' || c == '\n') {
        json.append('\\').append(c == '\n' ? 'n' : c);
      } else if (c < 0x80 && Character.isLetter(c)) {
        char first = c < 'a' ? 'A' : 'a';
        json.append((char) (first + (c - first + rotation) % 26));
      } else {
        json.append(c);
      }
    }
    return json.append("\"}\n").toString();
  }
}
