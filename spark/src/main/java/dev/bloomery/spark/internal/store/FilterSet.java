package dev.bloomery.spark.internal.store;

import dev.bloomery.internal.io.PartFolder;
import dev.bloomery.screening.BlocklistRule;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.SparkSession;

/**
 * The filters that one lookup asks, which all have the same keys.
 *
 * @param names the files, folders and globs that they were found by, as full paths
 * @param files at least one
 */
public record FilterSet(List<String> names, List<FilterFile> files, Storage storage)
    implements Serializable {

  /** Refuses filters that would hash a key differently. */
  public FilterSet {
    names = List.copyOf(names);
    files = List.copyOf(files);
    FilterFile first = files.get(0);
    for (FilterFile file : files) {
      if (!file.keysId().equals(first.keysId())) {
        throw new IllegalArgumentException(
            "%s has %s keys, and %s has %s keys"
                .formatted(first, first.keysId(), file, file.keysId()));
      } else if (file.seed() != first.seed()) {
        throw new IllegalArgumentException(first + " and " + file + " differ in seed");
      }
    }
  }

  /** Finds the filters that some files, folders and globs name, for a query that is being made. */
  public static FilterSet find(List<String> names, SparkSession session) {
    try {
      return find(names, new Storage(session));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure.getMessage(), failure);
    }
  }

  /** Finds the filters that some files, folders and globs name. Each must name at least one. */
  public static FilterSet find(List<String> names, Storage storage) throws IOException {
    if (names.isEmpty()) {
      throw new IllegalArgumentException("name a filter, or several");
    }
    Map<String, FilterFile> found = new TreeMap<>();
    List<String> full = new ArrayList<>();
    for (String name : names) {
      full.add(storage.qualify(name));
      List<FilterFile> files = list(name, storage);
      if (files.isEmpty()) {
        HadoopPath place = storage.find(name);
        throw new FileNotFoundException(
            place + (place.exists() ? " holds no filter" : " does not exist"));
      }
      files.forEach(file -> found.put(file.toString(), file));
    }
    return new FilterSet(full, List.copyOf(found.values()), storage);
  }

  /** Returns the filters in a folder, which need not exist, in the order of their paths. */
  public static List<FilterFile> inFolder(String name, Storage storage) throws IOException {
    HadoopPath place = storage.find(name);
    if (!place.exists()) {
      return List.of();
    } else if (!place.status().isDirectory()) {
      throw new IOException(place + " is a file; name a folder, which gets a filter for each run");
    }
    return inspect(place, place.files().listStatus(place.path()), storage);
  }

  private static List<FilterFile> list(String name, Storage storage) throws IOException {
    HadoopPath place = storage.find(name);
    if (!place.exists()) {
      FileStatus[] matches = place.files().globStatus(place.path());
      return matches == null ? List.of() : inspect(place, matches, storage);
    }
    return place.status().isDirectory()
        ? inFolder(name, storage)
        : List.of(FilterFile.inspect(place, storage));
  }

  private static List<FilterFile> inspect(HadoopPath root, FileStatus[] entries, Storage storage)
      throws IOException {
    Map<String, HadoopPath> found = new TreeMap<>();
    gather(root, entries, found);
    List<FilterFile> files = new ArrayList<>();
    for (HadoopPath file : found.values()) {
      files.add(FilterFile.inspect(file, storage));
    }
    return files;
  }

  /** Leaves out hidden files, as Spark does, and what writers keep beside a filter. */
  private static void gather(HadoopPath root, FileStatus[] entries, Map<String, HadoopPath> found)
      throws IOException {
    for (FileStatus entry : entries) {
      HadoopPath place =
          new HadoopPath(root.files(), root.files().makeQualified(entry.getPath())).beforeSwap();
      String name = place.path().getName();
      boolean wanted =
          !name.startsWith(".")
              && !name.startsWith("_")
              && !name.endsWith(entry.isDirectory() ? PartFolder.SUFFIX : ".lock");
      if (wanted && entry.isDirectory()) {
        gather(root, root.files().listStatus(entry.getPath()), found);
      } else if (wanted) {
        found.put(place.toString(), place);
      }
    }
  }

  /** Returns the first filter, which has the keys of all. */
  public FilterFile first() {
    return files.get(0);
  }

  /** Returns the size of all the filters. */
  public long bytes() {
    return files.stream().mapToLong(FilterFile::bytes).sum();
  }

  /** Returns the most that a lookup in all of them errs, while each is within its capacity. */
  public double rate() {
    int probes = BlocklistRule.forKeysId(first().keysId()).map(BlocklistRule::maxProbes).orElse(1);
    return Math.min(1, probes * files.stream().mapToDouble(file -> file.header().rate()).sum());
  }

  /** Returns the names, and for several filters their number and their total rate. */
  public String describe() {
    return files.size() == 1
        ? toString()
        : String.format(Locale.ROOT, "%s: %d filters, rate %.3g", this, files.size(), rate());
  }

  @Override
  public String toString() {
    return files.size() == 1 ? first().toString() : String.join(", ", names);
  }
}
