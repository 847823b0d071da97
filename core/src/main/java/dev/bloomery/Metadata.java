package dev.bloomery;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A caller's notes on a filter, such as where its keys came from. Safe for many threads. */
public final class Metadata {
  /** The most that the notes may take: their UTF-8 bytes, plus four for each entry. */
  public static final int MAX_BYTES = 60_000;

  /** The most that a blocklist's {@link #exceptions} may take, besides the other notes. */
  public static final int MAX_EXCEPTION_BYTES = 64 << 20;

  /** Starts the names of the notes that hold the exceptions, each of which has a piece of them. */
  private static final String EXCEPTIONS = "bloomery.exceptions.";

  private static final int PIECE_LENGTH = 20_000;

  private final boolean frozen;
  private final @Nullable Consumer<Collection<String>> exceptionStore;
  private volatile Map<String, String> entries;

  /** Starts with no notes. */
  public Metadata() {
    this(Collections.emptyMap(), false, null);
  }

  private Metadata(
      Map<String, String> entries,
      boolean frozen,
      @Nullable Consumer<Collection<String>> exceptionStore) {
    this.entries = entries;
    this.exceptionStore = exceptionStore;
    this.frozen = frozen;
  }

  /** Starts with a copy of the given notes. */
  public static Metadata of(Map<String, String> entries) {
    return entries.isEmpty()
        ? new Metadata()
        : new Metadata(checked(new TreeMap<>(entries)), false, null);
  }

  /** Returns a copy that refuses changes, for filters whose header is already in place. */
  public Metadata frozen() {
    return new Metadata(entries, true, null);
  }

  /** Like {@link #frozen()}, for a home that can still store more {@link #exceptions}. */
  public Metadata frozen(Consumer<Collection<String>> exceptionStore) {
    return new Metadata(entries, true, exceptionStore);
  }

  /** Returns the note with this name. */
  public Optional<String> get(String name) {
    return Optional.ofNullable(entries.get(name));
  }

  /**
   * Sets a note.
   *
   * @throws IllegalArgumentException if the notes would pass {@link #MAX_BYTES}
   */
  public synchronized Metadata put(String name, String value) {
    Map<String, String> next = editable();
    next.put(name, value);
    entries = checked(next);
    return this;
  }

  /** Drops a note, if it is there. */
  public synchronized Metadata remove(String name) {
    Map<String, String> next = editable();
    next.remove(name);
    entries = checked(next);
    return this;
  }

  /** Returns the notes as they are now, sorted by name. */
  public Map<String, String> asMap() {
    return entries;
  }

  /**
   * Returns the lines in which a blocklist keeps its exceptions, sorted. Most filters have none.
   * They are among the notes, and unlike the others are joined when filters are merged.
   */
  public List<String> exceptions() {
    StringBuilder text = new StringBuilder();
    entries.forEach((name, piece) -> text.append(name.startsWith(EXCEPTIONS) ? piece : ""));
    return text.toString().lines().toList();
  }

  /**
   * Adds to the {@link #exceptions}. Each is a line of ASCII, as the screening module writes them.
   *
   * @throws IllegalArgumentException if they would pass {@link #MAX_EXCEPTION_BYTES}
   * @throws IllegalStateException if one is new and the header is fixed, as in a mapped file
   */
  public synchronized Metadata addExceptions(Collection<String> lines) {
    SortedSet<String> all = new TreeSet<>(lines.isEmpty() ? List.of() : exceptions());
    if (!all.addAll(lines)) {
      return this;
    }
    Map<String, String> next = exceptionStore == null ? editable() : new TreeMap<>(entries);
    String text = String.join("\n", all);
    for (int at = 0; at < text.length(); at += PIECE_LENGTH) {
      next.put(
          EXCEPTIONS + String.format(Locale.ROOT, "%04d", at / PIECE_LENGTH),
          text.substring(at, Math.min(text.length(), at + PIECE_LENGTH)));
    }
    next = checked(next);
    if (exceptionStore != null) {
      exceptionStore.accept(lines);
    }
    entries = next;
    return this;
  }

  /** Returns a copy that has the caller's notes alone. */
  public Metadata withoutExceptions() {
    Map<String, String> notes = new TreeMap<>(entries);
    notes.keySet().removeIf(name -> name.startsWith(EXCEPTIONS));
    return of(notes);
  }

  private Map<String, String> editable() {
    if (frozen) {
      throw new IllegalStateException("this filter's metadata was fixed when it was created");
    }
    return new TreeMap<>(entries);
  }

  private static Map<String, String> checked(Map<String, String> entries) {
    long bytes = 0;
    long exceptionBytes = 0;
    for (Map.Entry<String, String> entry : entries.entrySet()) {
      long size =
          4L + entry.getKey().getBytes(UTF_8).length + entry.getValue().getBytes(UTF_8).length;
      if (entry.getKey().startsWith(EXCEPTIONS) && size <= MAX_BYTES) {
        exceptionBytes += size;
      } else {
        bytes += size;
      }
    }
    if (exceptionBytes > MAX_EXCEPTION_BYTES) {
      throw new IllegalArgumentException(
          "a list's exceptions must fit in "
              + MAX_EXCEPTION_BYTES
              + " bytes, got "
              + exceptionBytes);
    }
    if (bytes > MAX_BYTES) {
      throw new IllegalArgumentException(
          "metadata must fit in " + MAX_BYTES + " bytes, got " + bytes);
    }
    return Collections.unmodifiableMap(entries);
  }

  @Override
  public String toString() {
    return entries.toString();
  }
}
