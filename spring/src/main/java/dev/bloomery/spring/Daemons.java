package dev.bloomery.spring;

import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Threads that never keep the process alive. */
final class Daemons {
  private Daemons() {}

  static ThreadFactory named(String job) {
    CustomizableThreadFactory threads = new CustomizableThreadFactory("bloomery-" + job + "-");
    threads.setDaemon(true);
    return threads;
  }

  /** Returns an executor that starts a thread for each task. */
  static Executor onePerTask(String job) {
    return task -> named(job).newThread(task).start();
  }
}
