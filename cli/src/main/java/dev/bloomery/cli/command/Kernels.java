package dev.bloomery.cli.command;

import java.io.File;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the library's faster kernels on for the jobs that are long enough to pay for their start.
 * The library decides when it first needs one, so this must come before any filter is made.
 */
final class Kernels {
  private static final String NATIVE = "bloomery.native";
  private static final String VECTOR = "bloomery.vector";

  /** Loading the C library takes a few hundredths of a second. */
  private static final long BYTES_FOR_NATIVE = 8L << 20;

  // Until the JIT has compiled the vector kernels, they lose about half a second.
  private static final long BYTES_FOR_VECTORS = 4L << 30;
  private static final long KEYS_FOR_VECTORS = 100_000_000;

  private Kernels() {}

  static void choose(@Nullable Long capacity, List<String> files) {
    long bytes = 0;
    boolean streams = files.isEmpty();
    for (String name : files) {
      File file = new File(name);
      bytes += file.length();
      streams |= !file.isFile();
    }
    // Saying no also spares the library a search of every jar.
    offer(NATIVE, streams || bytes >= BYTES_FOR_NATIVE);
    offer(VECTOR, bytes >= BYTES_FOR_VECTORS || (capacity != null && capacity >= KEYS_FOR_VECTORS));
    if (Boolean.getBoolean(VECTOR)) {
      loadVectorModule();
    }
  }

  /** A setting in BLOOMERY_OPTS stands. */
  private static void offer(String kernel, boolean pays) {
    System.getProperties().putIfAbsent(kernel, Boolean.toString(pays));
  }

  /** Loads the module now, because {@code --add-modules} would put a warning on standard error. */
  private static void loadVectorModule() {
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, "jdk.incubator.vector");
    } catch (ReflectiveOperationException unavailable) {
      // The scalar kernels give the same answers.
    }
  }
}
