package dev.bloomery.examples;

import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.screening.KeyRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds misspelled words. A word in the list is never flagged, in any letter case. */
final class SpellCheck {
  private static final Pattern WORD = Pattern.compile("\\p{L}[\\p{L}\\p{M}]*+(?:'\\p{L}+)?");

  private final BloomFilter<String> dictionary;

  SpellCheck(List<String> words) {
    dictionary = BloomFilter.create(KeyRule.WORD.keys(), Math.max(1, words.size()), 1e-4);
    words.stream().filter(word -> !word.isBlank()).forEach(dictionary::add);
  }

  List<String> misspelled(String text) {
    return WORD.matcher(text)
        .results()
        .map(MatchResult::group)
        .filter(word -> !dictionary.mightContain(word))
        .toList();
  }

  /** Takes a word list and a text file, or nothing for a small sample. */
  public static void main(String[] args) throws IOException {
    if (args.length == 0) {
      String text = "The quikc fox found the CAFÉ closd.";
      SpellCheck check = new SpellCheck(List.of("the", "quick", "fox", "found", "café", "closed"));
      System.out.println(text + "\nMisspelled: " + check.misspelled(text));
    } else if (args.length == 2) {
      SpellCheck check = new SpellCheck(Files.readAllLines(Path.of(args[0])));
      check.misspelled(Files.readString(Path.of(args[1]))).forEach(System.out::println);
    } else {
      System.err.println("usage: examples/run spell-check [WORD-LIST TEXT-FILE]");
      System.exit(2);
    }
  }
}
