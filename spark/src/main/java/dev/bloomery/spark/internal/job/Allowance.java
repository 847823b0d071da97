package dev.bloomery.spark.internal.job;

/** What fails a job unless the user allows it. */
public enum Allowance {
  INVALID_VALUES,
  OVERFILLING,
  NO_KEYS
}
