package dev.bloomery.redis.internal.wire;

import dev.bloomery.guard.Generations.Answer;
import java.util.Arrays;

/**
 * What an operation says of each of its keys.
 *
 * @param loaded whether they come from a rebuilt generation that is not known to have lost writes
 */
@SuppressWarnings("ArrayRecordComponent") // Answers are never compared.
public record Answers(boolean[] each, boolean loaded) {
  public boolean first() {
    return each[0];
  }

  /** Returns the first answer as a lookup guard takes it. */
  public Answer forGuard() {
    return !loaded ? Answer.NOT_LOADED : first() ? Answer.MAYBE : Answer.ABSENT;
  }

  Answers slice(int from, int length) {
    return new Answers(Arrays.copyOfRange(each, from, from + length), loaded);
  }
}
