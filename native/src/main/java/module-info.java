import org.jspecify.annotations.NullMarked;

/** Faster batches for Bloom filters, in C. Core finds this module by itself. */
@NullMarked
module dev.bloomery.natives {
  requires dev.bloomery;

  provides dev.bloomery.internal.bloom.NativeKernel with
      dev.bloomery.natives.JniKernel;
}
