package dev.bloomery.spark;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Submits the Python module's tests with the bundle, as users submit their jobs. */
class PythonTest {
  /** Names an environment that has bin/python and bin/spark-submit. */
  private static final String VARIABLE = "BLOOMERY_PYSPARK";

  @Test
  void theModuleWorksInPySpark(@TempDir Path folder) throws Exception {
    String environment = System.getenv(VARIABLE);
    String missing = "set " + VARIABLE + " to a conda or virtual environment that has pyspark";
    assertThat(environment != null || !"true".equals(System.getenv("CI"))).as(missing).isTrue();
    assumeTrue(environment != null, missing);

    String bundle =
        Path.of(SparkFilters.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .toString();
    Path bin = Path.of(environment, "bin");
    Path log = folder.resolve("log");
    ProcessBuilder submit =
        new ProcessBuilder(
                bin.resolve("spark-submit").toString(),
                "--master=local[2]",
                "--conf=spark.ui.enabled=false",
                "--conf=spark.driver.host=127.0.0.1",
                "--conf=spark.sql.shuffle.partitions=2",
                "--conf=spark.log.level=ERROR",
                "--driver-java-options=-XX:TieredStopAtLevel=1",
                "--jars=" + bundle,
                "--py-files=" + bundle,
                Path.of("src/test/python/test_bloomery.py").toAbsolutePath().toString(),
                Path.of("../docs/spark.md").toAbsolutePath().toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    submit.environment().keySet().removeIf(name -> name.matches("SPARK_(HOME|SCALA_VERSION)"));
    submit
        .environment()
        .merge("PATH", bin.toString(), (old, own) -> own + File.pathSeparator + old);

    Process python = submit.start();
    try {
      assertThat(python.waitFor(5, MINUTES)).as("it ends").isTrue();
    } finally {
      python.descendants().forEach(ProcessHandle::destroyForcibly);
      python.destroyForcibly();
    }
    assertThat(Files.readString(log)).containsPattern("Ran [1-9]\\d* tests in .*\\s+OK");
  }
}
