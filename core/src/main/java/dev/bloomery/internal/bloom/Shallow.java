package dev.bloomery.internal.bloom;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Runs vector code where the JIT cannot inline it into its caller.
 *
 * <p>On JDK 17, vector code that is inlined more than about eight calls deep loses its intrinsics,
 * and runs forty times slower. How deep a caller is, is not ours to choose. A method handle that is
 * not a constant stops inlining, for a few nanoseconds a call: nothing for a run of keys, but more
 * than vectors would save a single key. JDK 25 keeps the intrinsics at any depth.
 */
final class Shallow {
  @SuppressWarnings("FieldCanBeFinal") // The JIT sees through a final one.
  private static MethodHandle run = findRun();

  private Shallow() {}

  static void run(Runnable work) {
    try {
      run.invokeExact(work);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new LinkageError("a Runnable threw a checked exception", impossible);
    }
  }

  private static MethodHandle findRun() {
    try {
      return MethodHandles.lookup()
          .findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("Runnable has no run method", impossible);
    }
  }
}
