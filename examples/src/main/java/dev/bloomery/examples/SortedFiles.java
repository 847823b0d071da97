package dev.bloomery.examples;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A key-value store of sorted files, which reads a file only if its filter may have the key. */
final class SortedFiles {
  private record Table(Path file, BloomFilter<Long> keys) {}

  private final Path folder;
  private final Deque<Table> newestFirst = new ArrayDeque<>();
  private int reads;
  private int readsSaved;

  SortedFiles(Path folder) {
    this.folder = folder;
  }

  /** Writes rows, whose values are single lines, to a new file. They hide older rows. */
  void flush(Map<Long, String> rows) throws IOException {
    Path file = folder.resolve("table-" + newestFirst.size());
    List<String> lines =
        new TreeMap<>(rows)
            .entrySet().stream().map(row -> row.getKey() + "\t" + row.getValue()).toList();
    Files.write(file, lines);
    BloomFilter<Long> keys = BloomFilter.create(Keys.LONG, Math.max(1, rows.size()), 0.01);
    keys.addAll(rows.keySet());
    newestFirst.addFirst(new Table(file, keys));
  }

  Optional<String> get(long key) throws IOException {
    for (Table table : newestFirst) {
      if (!table.keys().mightContain(key)) {
        readsSaved++;
        continue;
      }
      reads++;
      List<String> lines = Files.readAllLines(table.file());
      List<Long> keys = lines.stream().map(line -> Long.valueOf(line.split("\t", 2)[0])).toList();
      int row = Collections.binarySearch(keys, key);
      if (row >= 0) {
        return Optional.of(lines.get(row).split("\t", 2)[1]);
      }
    }
    return Optional.empty();
  }

  /** Spreads the keys 0 to 999 over ten files, so that the files' ranges all overlap. */
  void fillWithSample() throws IOException {
    for (int file = 0; file < 10; file++) {
      Map<Long, String> rows = new TreeMap<>();
      for (long key = file; key < 1000; key += 10) {
        rows.put(key, "value " + key);
      }
      flush(rows);
    }
  }

  int reads() {
    return reads;
  }

  int readsSaved() {
    return readsSaved;
  }

  public static void main(String[] args) throws IOException {
    try (Scratch scratch = Scratch.create()) {
      SortedFiles store = new SortedFiles(scratch.folder());
      store.fillWithSample();
      int found = 0;
      for (long key = 0; key < 2000; key++) {
        found += store.get(key).isPresent() ? 1 : 0;
      }
      System.out.println("2000 lookups in 10 files found " + found + " keys");
      System.out.println(store.reads() + " files read, " + store.readsSaved() + " reads saved");
    }
  }
}
