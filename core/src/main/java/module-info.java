import org.jspecify.annotations.NullMarked;

/** Bloom filters and their relatives. Start with {@link dev.bloomery.bloom.BloomFilter}. */
@NullMarked
@SuppressWarnings("module") // The modules that see the internals are built after this one.
module dev.bloomery {
  requires transitive org.jspecify;
  requires com.dynatrace.hash4j;
  requires jdk.management;

  exports dev.bloomery;
  exports dev.bloomery.base;
  exports dev.bloomery.bitmap;
  exports dev.bloomery.bloom;
  exports dev.bloomery.compressed;
  exports dev.bloomery.counting;
  exports dev.bloomery.cuckoo;
  exports dev.bloomery.file;
  exports dev.bloomery.filters;
  exports dev.bloomery.fuse;
  exports dev.bloomery.growing;
  exports dev.bloomery.guard;
  exports dev.bloomery.ribbon;
  exports dev.bloomery.internal.bloom to
      dev.bloomery.natives,
      dev.bloomery.redis;
  exports dev.bloomery.internal.scalable to
      dev.bloomery.redis;
  exports dev.bloomery.internal.window to
      dev.bloomery.redis;
  exports dev.bloomery.internal.format to
      dev.bloomery.compat,
      dev.bloomery.redis;
  exports dev.bloomery.internal.home to
      dev.bloomery.redis,
      dev.bloomery.spring;
  exports dev.bloomery.internal.io to
      dev.bloomery.compat;
  exports dev.bloomery.internal.math to
      dev.bloomery.compat,
      dev.bloomery.natives,
      dev.bloomery.redis;
  exports dev.bloomery.internal.spelling to
      dev.bloomery.spring;
  exports dev.bloomery.internal.storage to
      dev.bloomery.compat,
      dev.bloomery.natives,
      dev.bloomery.redis;

  uses dev.bloomery.internal.bloom.NativeKernel;
}
