package dev.bloomery.natives;

import dev.bloomery.Keys;
import dev.bloomery.internal.bloom.Geometry;
import dev.bloomery.internal.bloom.NativeKernel;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.math.Probing;
import dev.bloomery.internal.storage.HeapWords;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Loads the library of batches.c, and checks every bound before a call, since C checks none. */
public final class JniKernel implements NativeKernel {
  private static final int MOST_ROUNDS = 255 / Probing.LANES;

  private static boolean loaded;

  private final boolean portable;

  /** Loads the library. After a failure, core goes on in Java. */
  public JniKernel() throws IOException {
    this(false);
  }

  /** Tests can ask for the code that processors without AVX2 run. */
  JniKernel(boolean portable) throws IOException {
    load();
    this.portable = portable;
  }

  @SuppressWarnings("restricted") // Newer JDKs ask for --enable-native-access.
  private static synchronized void load() throws IOException {
    if (loaded) {
      return;
    }
    String name = System.getProperty("os.name") + "-" + System.getProperty("os.arch") + ".so";
    try (InputStream library = JniKernel.class.getResourceAsStream(name)) {
      if (library == null) {
        throw new FileNotFoundException("bloomery-native was built without " + name);
      }
      // The system loads only from a file. Once loaded, the library no longer needs it.
      Path file = Files.createTempFile("bloomery", ".so");
      try {
        Files.write(file, library.readAllBytes());
        System.load(file.toAbsolutePath().toString());
      } finally {
        Files.delete(file);
      }
    }
    loaded = true;
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // The C file lists the actions in the same order.
  public void run(
      Action action,
      long[] words,
      Geometry.Salted geometry,
      @Nullable Keys<?> keys,
      long[] values,
      int from,
      int count,
      boolean @Nullable [] answers,
      int at) {
    int room = (words.length - HeapWords.PADDING) / Probing.BLOCK_WORDS;
    Limits.checkRange("segments", geometry.segments(), 1, room);
    Limits.checkRange("blocks in a segment", geometry.segmentBlocks(), 1, room);
    Limits.checkRange("blocks", geometry.blocks(), 1, room);
    Limits.checkRange("rounds", geometry.rounds(), 1, MOST_ROUNDS);
    Limits.checkRange("keys in a call", count, 0, MOST_KEYS);
    Objects.checkFromIndexSize(from, count, values.length);
    if (answers != null) {
      Objects.checkFromIndexSize(at, count, answers.length);
    }
    runInC(
        action.ordinal(),
        portable,
        words,
        HeapWords.PADDING,
        geometry.segments(),
        geometry.segmentBlocks(),
        geometry.rounds(),
        values,
        from,
        count,
        keys != null,
        keys == null ? 0 : Mix.offsetFor(keys.seed()),
        answers,
        at);
  }

  private static native void runInC(
      int action,
      boolean portable,
      long[] words,
      int firstWord,
      long segments,
      long segmentBlocks,
      int rounds,
      long[] values,
      int from,
      int count,
      boolean areLongs,
      long offset,
      boolean @Nullable [] answers,
      int at);
}
