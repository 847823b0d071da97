package dev.bloomery.spark.internal.lookup;

import java.io.Serializable;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;

/**
 * A micro-batch of Structured Streaming, which Spark names in the properties of its thread and of
 * its tasks.
 *
 * @param query the id of the stream, which its checkpoint keeps across restarts
 * @param start what tells one start of the stream from the next
 */
public record MicroBatch(String query, String start, String batch) implements Serializable {
  /** Returns the batch that this thread of the driver is running. */
  public static Optional<MicroBatch> onDriver(SparkSession session) {
    return of(session.sparkContext()::getLocalProperty);
  }

  static Optional<MicroBatch> ofTask() {
    TaskContext task = TaskContext.get();
    return task == null ? Optional.empty() : of(task::getLocalProperty);
  }

  private static Optional<MicroBatch> of(UnaryOperator<String> properties) {
    String query = properties.apply("sql.streaming.queryId");
    String batch = properties.apply("streaming.sql.batchId");
    String start = String.valueOf(properties.apply("spark.jobGroup.id"));
    return query == null || batch == null
        ? Optional.empty()
        : Optional.of(new MicroBatch(query, start, batch));
  }
}
