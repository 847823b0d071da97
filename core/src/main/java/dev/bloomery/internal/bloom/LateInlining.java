package dev.bloomery.internal.bloom;

import java.lang.invoke.MethodHandle;

/**
 * Calls vector code so that it compiles well however deep the caller is.
 *
 * <p>JDK 17 inlines in two phases, and puts off to the second what lies over fifteen calls deep. If
 * that border cuts through the Vector API's own methods, as it does for callers six to twelve calls
 * deep, vectors end up on the heap and run forty times slower. Code that is inlined wholly in the
 * second phase is safe, and a method handle gets there if the first phase cannot yet see that it is
 * a constant.
 */
final class LateInlining {
  private LateInlining() {}

  static boolean call(MethodHandle constant, long[] words, int at, int probe) {
    // The first phase cannot see through a loop. Between the phases the JIT removes this one.
    MethodHandle hidden;
    MethodHandle next = constant;
    int turns = 0;
    do {
      hidden = next;
      next = constant;
    } while (++turns < 2);
    try {
      return (boolean) hidden.invokeExact(words, at, probe);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new LinkageError("a kernel threw a checked exception", impossible);
    }
  }
}
