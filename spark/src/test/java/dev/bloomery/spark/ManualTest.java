package dev.bloomery.spark;

import dev.bloomery.testing.Manual;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the Java blocks of the Spark page on a local Spark. */
public class ManualTest extends SparkFixture {
  private static final Pattern REMOTE = Pattern.compile("(hdfs|s3a|redis)://");

  @TestFactory
  List<DynamicTest> blocks() throws IOException {
    return Manual.tests("spark", new Given(), folder);
  }

  /** The names that the blocks take as given. */
  public static class Given extends Manual.Scope {
    public final SparkSession spark = SPARK;
    public final Dataset<Row> frame = range(0, 100);
    public final Dataset<Row> leaked = range(0, 10).toDF("account");
    public final Dataset<Row> logins = frame.toDF("account");
    public String path;
    public String seen;

    @Override
    public List<String> packages() {
      return List.of("dev.bloomery.spark", "org.apache.spark.sql");
    }

    @Override
    public boolean needsServer(String block) {
      return REMOTE.matcher(block).find();
    }

    @Override
    public void prepare(String block) {
      path = folder.resolve("filter").toString();
      seen = folder.resolve("seen").toString();
    }
  }
}
