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
  private static final long WORTHWHILE_KEYS = 100_000_000;
  private static final long WORTHWHILE_BYTES = 4L << 30;

  private VectorPath() {}

  static void considerCapacity(@Nullable Long capacity) {
    if (capacity != null && capacity >= WORTHWHILE_KEYS) {
      turnOn();
    }
  }

  static void considerFiles(List<String> names) {
    long bytes = 0;
    for (String name : names) {
      bytes += new File(name).length();
    }
    if (bytes >= WORTHWHILE_BYTES || Boolean.getBoolean("bloomery.vector")) {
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
