package dev.bloomery.spark.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.internal.home.FilterHome;
import dev.bloomery.spark.Lake;
import dev.bloomery.testing.HomeContract;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@ParameterizedClass
@CsvSource({"lake:, 0", "lake:, 1000000", "bucket:, 1000000"})
class HadoopHomeTest extends HomeContract {
  @Parameter(0)
  String scheme;

  @Parameter(1)
  long mapAbove;

  @TempDir Path scratch;
  @TempDir Path folder;

  @Override
  protected FilterHome open() throws IOException {
    Configuration hadoop = new Configuration();
    hadoop.set("fs.lake.impl", Lake.class.getName());
    hadoop.set("fs.bucket.impl", Lake.Bucket.class.getName());
    return HadoopHome.of(HadoopPath.of(scheme + folder.resolve("f"), hadoop), scratch, mapAbove);
  }

  @AfterEach
  void leavesNoCopyOrLockBehind() {
    assertThat(scratch).isEmptyDirectory();
    assertThat(folder.toFile().list()).isSubsetOf("f");
  }
}
