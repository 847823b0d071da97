package dev.bloomery.spark.programs;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.StageInfo;

/**
 * Where a build by segments spent its time.
 *
 * @param seconds the time of the whole build
 * @param dealSeconds the tasks' time to read, hash and shuffle the keys
 * @param fillSeconds the tasks' time to fetch the hashes, fill the segments and write them
 * @param commitSeconds the driver's time from then on
 */
record Costs(
    double seconds,
    double dealSeconds,
    double fillSeconds,
    double commitSeconds,
    int parts,
    long shuffledBytes) {

  static Costs of(SparkContext context, Callable<?> build) throws Exception {
    List<StageInfo> stages = new ArrayList<>();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onStageCompleted(SparkListenerStageCompleted event) {
            stages.add(event.stageInfo());
          }
        };
    context.listenerBus().waitUntilEmpty();
    context.addSparkListener(listener);
    long start = System.currentTimeMillis();
    Object unused = build.call();
    long end = System.currentTimeMillis();
    context.listenerBus().waitUntilEmpty();
    context.removeSparkListener(listener);

    StageInfo deal = stages.get(0);
    StageInfo fill = stages.get(1);
    return new Costs(
        (end - start) / 1e3,
        deal.taskMetrics().executorRunTime() / 1e3,
        fill.taskMetrics().executorRunTime() / 1e3,
        (end - (Long) fill.completionTime().get()) / 1e3,
        fill.numTasks(),
        deal.taskMetrics().shuffleWriteMetrics().bytesWritten());
  }
}
