package dev.bloomery.cli.input.pipeline;

/** What input is read for, which decides the fate of blank rows and of invalid keys. */
public enum ReadPurpose {
  /** Entries to store or remove. Blank rows are skipped, and an invalid entry is an error. */
  LIST,

  /** Values to look up. Blank rows are skipped, and a row with an invalid key has no keys. */
  CHECK,

  /** Like {@link #CHECK}, with one key for a value, even for a blocklist. */
  COUNT,

  /** Like {@link #COUNT}, but the first blank row is kept. */
  DEDUPE
}
