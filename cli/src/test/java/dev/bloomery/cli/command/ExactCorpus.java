package dev.bloomery.cli.command;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Made-up documents with planted copies, and what deduplicating them gives with an exact set. */
final class ExactCorpus {
  private static final int N = 13;
  private static final Pattern TOKEN =
      Pattern.compile("\\p{IsHan}|[\\p{L}\\p{N}&&[^\\p{IsHan}]]+|\\S");

  /** Some words, as they are and as a JSON string spells them. */
  private static final String[][] ODD_WORDS = {
    {"\"said\"", "\\\"said\\\""},
    {"C:\\new", "C:\\\\new"},
    {"café", "caf\\u00e9"},
    {"café", "café"},
    {"日本", "日本"},
    {"😀", "\\ud83d\\ude00"},
    {"a/b\tc", "a\\/b\\tc"}
  };

  private static final String[] LINE_ENDS = {"\\n", "\\n", "\\u000a", "\\u000A"};

  private record Line(String text, String json) {}

  private final List<List<Line>> documents = new ArrayList<>();
  private final Random random = new Random(27);

  ExactCorpus(int count) {
    List<Line> earlier = new ArrayList<>(List.of(newLine(20)));
    for (int i = 0; i < count; i++) {
      List<Line> lines = new ArrayList<>();
      if (i > 0 && random.nextInt(6) == 0) {
        lines.addAll(documents.get(random.nextInt(i)));
        lines.add(newLine(random.nextInt(30)));
      } else {
        for (int left = random.nextInt(8); left > 0; left--) {
          Line old = earlier.get(random.nextInt(earlier.size()));
          lines.add(
              switch (random.nextInt(6)) {
                case 0 -> old;
                case 1 -> join(old, newLine(1 + random.nextInt(10)));
                default -> newLine(random.nextInt(60));
              });
        }
      }
      earlier.addAll(lines);
      documents.add(end(lines));
    }
  }

  /** Ends each line that has no end yet, except sometimes the last. */
  private List<Line> end(List<Line> lines) {
    List<Line> ended = new ArrayList<>();
    for (Line line : lines) {
      boolean bare =
          line.text.endsWith("\n") || (ended.size() == lines.size() - 1 && random.nextBoolean());
      String end = LINE_ENDS[random.nextInt(LINE_ENDS.length)];
      ended.add(bare ? line : new Line(line.text + "\n", line.json + end));
    }
    return ended;
  }

  private Line newLine(int words) {
    Line line = new Line("", "");
    for (int i = 0; i < words; i++) {
      String plain = Integer.toString(random.nextInt(5000), 36);
      String[] word =
          random.nextInt(12) == 0
              ? ODD_WORDS[random.nextInt(ODD_WORDS.length)]
              : new String[] {plain, plain};
      line = join(new Line(word[0], word[1]), line);
    }
    return line;
  }

  private static Line join(Line first, Line second) {
    // A line end stays last.
    return first.text.endsWith("\n")
        ? join(second, first)
        : new Line(first.text + " " + second.text, first.json + " " + second.json);
  }

  private static String toRecord(int id, List<Line> lines) {
    String text = lines.stream().map(Line::json).collect(joining());
    return "{\"id\": %s, \"text\" :\"%s\", \"score\":1.50, \"note\":\"a\\nb\"}\n"
        .formatted(id, text);
  }

  /** Returns a range of the documents as JSON Lines. */
  String records(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(i -> toRecord(i, documents.get(i)))
        .collect(joining());
  }

  /** Returns the records that stay. */
  String deduplicate(String drop, double share) {
    Set<List<String>> all = new HashSet<>();
    StringBuilder out = new StringBuilder();
    for (int id = 0; id < documents.size(); id++) {
      List<Line> lines = documents.get(id);
      if (drop.equals("documents")) {
        lines =
            List.of(
                new Line(
                    lines.stream().map(Line::text).collect(joining()),
                    lines.stream().map(Line::json).collect(joining())));
      }
      List<Line> kept = new ArrayList<>();
      double seen = 0;
      int total = 0;
      for (Line line : lines) {
        List<List<String>> ngrams = ngramsOf(line.text);
        double repeats = 0;
        for (List<String> ngram : ngrams) {
          repeats += all.add(ngram) ? 0 : 1;
        }
        if (ngrams.isEmpty() || repeats / ngrams.size() <= share) {
          kept.add(line);
        }
        seen += repeats;
        total += ngrams.size();
      }
      boolean emptied = kept.size() < lines.size() && kept.stream().allMatch(l -> l.text.isBlank());
      if (!emptied && !(drop.equals("both") && seen / total > share)) {
        out.append(toRecord(id, kept));
      }
    }
    return out.toString();
  }

  private static List<List<String>> ngramsOf(String text) {
    List<String> tokens = TOKEN.matcher(text).results().map(MatchResult::group).toList();
    if (tokens.size() < N) {
      return tokens.size() < 5 ? List.of() : List.of(tokens);
    }
    return IntStream.rangeClosed(N, tokens.size()).mapToObj(i -> tokens.subList(i - N, i)).toList();
  }
}
