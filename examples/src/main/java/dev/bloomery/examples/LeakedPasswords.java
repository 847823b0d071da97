package dev.bloomery.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.Filter;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.filters.FilterBuilder;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks passwords against a list of SHA-1 hashes, kept in 2.5 bytes each and not in 20. The filter
 * is the one that {@code bloomery build --kind ribbon --keys hex -p 1e-6} makes.
 */
final class LeakedPasswords {
  private static final Keys<byte[]> DIGESTS = Keys.encoded("hex/1");
  private static final double RATE = 1e-6;

  /** {@code HASH} or {@code HASH:COUNT}, perhaps after a byte order mark. */
  private static final Pattern ENTRY = Pattern.compile("\uFEFF?\\s*(\\p{XDigit}{40})(:\\d+)?\\s*");

  private LeakedPasswords() {}

  /** Turns a list of any length into a filter's file. This is done once, and the file shipped. */
  static void build(Path list, Path filter) throws IOException {
    FilterVariant ribbon = FilterVariant.of(FilterKind.RIBBON);
    try (BufferedReader lines = Files.newBufferedReader(list);
        FilterBuilder<byte[]> builder =
            Filters.builder(DIGESTS, ribbon, filter.resolveSibling(""))) {
      long number = 1;
      for (String line; (line = lines.readLine()) != null; number++) {
        Matcher entry = ENTRY.matcher(line);
        if (entry.matches()) {
          builder.add(HexFormat.of().parseHex(entry.group(1)));
        } else if (!line.isBlank()) {
          throw new IOException("line " + number + " of " + list + " is not a SHA-1 hash");
        }
      }
      builder.build(RATE).save(filter);
    }
  }

  /** No leaked password passes, and one good password in a million is turned down. */
  static boolean isLeaked(Filter<byte[]> leaked, String password) {
    return leaked.mightContain(sha1(password));
  }

  static MappedFilter<byte[]> open(Path filter) throws IOException {
    return Filters.map(filter, DIGESTS);
  }

  private static byte[] sha1(String password) {
    try {
      return MessageDigest.getInstance("SHA-1").digest(password.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError("every JVM has SHA-1", impossible);
    }
  }

  /** Takes a list, and passwords on standard input; or nothing for a small sample. */
  public static void main(String[] args) {
    if (args.length > 1) {
      System.err.println("usage: examples/run leaked-passwords [HASH-LIST <PASSWORDS]");
      System.exit(2);
    }
    try (Scratch scratch = Scratch.create()) {
      Path filter = scratch.folder().resolve("leaked.bloom");
      build(args.length == 0 ? sampleIn(scratch) : Path.of(args[0]), filter);
      try (MappedFilter<byte[]> leaked = open(filter)) {
        if (args.length == 0) {
          for (String password : List.of("letmein", "kettle orbit 41 maple")) {
            System.out.println(verdict(leaked, password) + "\t" + password);
          }
        } else {
          new BufferedReader(new InputStreamReader(System.in, UTF_8))
              .lines()
              .forEach(password -> System.out.println(verdict(leaked, password)));
        }
      }
    } catch (IOException failure) {
      System.err.println(failure);
      System.exit(2);
    }
  }

  private static String verdict(Filter<byte[]> leaked, String password) {
    return isLeaked(leaked, password) ? "leaked" : "not listed";
  }

  private static Path sampleIn(Scratch scratch) throws IOException {
    return Files.write(
        scratch.folder().resolve("sha1.txt"),
        Stream.of("123456", "password", "qwerty", "letmein")
            .map(password -> HexFormat.of().formatHex(sha1(password)))
            .toList());
  }
}
