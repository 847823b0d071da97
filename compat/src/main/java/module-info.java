import org.jspecify.annotations.NullMarked;

/** Other systems' filters, bit for bit: Go, Guava, Spark, Parquet and Bitcoin. */
@NullMarked
module dev.bloomery.compat {
  requires transitive dev.bloomery;
  requires com.dynatrace.hash4j;
  requires com.fasterxml.jackson.core;
  requires static com.google.common;

  exports dev.bloomery.compat;
}
