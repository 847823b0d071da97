package dev.bloomery.internal.bloom;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/**
 * Decides whether to use the Vector API. Its module is optional, and where the JIT cannot turn it
 * into instructions it is a hundred times slower than scalar code.
 */
final class Simd {
  /** The fastest kernel here. As a constant, it costs the JIT no check of its class. */
  static final Kernel KERNEL = findKernel();

  private Simd() {}

  private static Kernel findKernel() {
    if ("false".equals(System.getProperty("bloomery.vector"))) {
      return ScalarKernel.INSTANCE;
    }
    try {
      Simd.class.getModule().addReads(Class.forName("jdk.incubator.vector.Vector").getModule());
      Class<? extends Kernel> kernel =
          Class.forName("dev.bloomery.internal.bloom.VectorKernel").asSubclass(Kernel.class);
      return hasOptimizingCompiler()
              && (boolean) kernel.getDeclaredMethod("fitsProcessor").invoke(null)
          ? kernel.getDeclaredConstructor().newInstance()
          : ScalarKernel.INSTANCE;
    } catch (ReflectiveOperationException | LinkageError | IllegalArgumentException unavailable) {
      return ScalarKernel.INSTANCE;
    }
  }

  private static boolean hasOptimizingCompiler() {
    HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    String mode = System.getProperty("java.vm.info", "");
    return vm != null
        && mode.contains("mixed mode")
        && !mode.contains("emulated-client")
        && vm.getVMOption("TieredStopAtLevel").getValue().equals("4");
  }
}
