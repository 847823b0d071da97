package dev.bloomery.cli.input.pipeline;

/** A problem with a row that does not stop the reading. One warning counts each kind. */
public enum RowProblem {
  /** The value is no key, or the row is broken and {@code --skip-invalid} was given. */
  INVALID,

  /** A JSON record lacks the field, or a line does not match the pattern. */
  MISSING,

  /** A cell of the key is empty. That is worth a word only in a list where all are. */
  EMPTY,

  /** A row has more or fewer cells than the header. */
  UNEVEN,

  /** A row looks commented out, but was taken for data. */
  HASH_SIGN
}
