package dev.bloomery.cli.command;

import java.io.File;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns on the library's vector kernels for long jobs. Until the JIT has compiled them they lose
 * about half a second, which a few nanoseconds a key win back only over tens of millions of keys.
 * The library decides when its first filter is made, so this must come before.
 */
final class VectorPath {
  private static final String SWITCH = "bloomery.vector";
  private static final long WORTHWHILE_KEYS = 100_000_000;
  private static final long WORTHWHILE_BYTES = 4L << 30;

  private VectorPath() {}

  static void choose(@Nullable Long capacity, List<String> files) {
    long bytes = 0;
    for (String name : files) {
      bytes += new File(name).length();
    }
    boolean pays = bytes >= WORTHWHILE_BYTES || (capacity != null && capacity >= WORTHWHILE_KEYS);
    // Saying no also spares the library a search of every jar for the module's classes.
    System.getProperties().putIfAbsent(SWITCH, Boolean.toString(pays));
    if (Boolean.getBoolean(SWITCH)) {
      turnOn();
    }
  }

  /** Loads the module now, because {@code --add-modules} would put a warning on standard error. */
  private static void turnOn() {
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, "jdk.incubator.vector");
    } catch (ReflectiveOperationException unavailable) {
      // The scalar kernels give the same answers.
    }
  }
}
