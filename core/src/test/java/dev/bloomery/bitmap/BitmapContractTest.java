package dev.bloomery.bitmap;

import dev.bloomery.AddableFilter;
import dev.bloomery.Keys;
import dev.bloomery.testing.AddableContract;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Runs the contract on a bitmap, by numbering each string when it is first seen. Overriding a test
 * without its annotation leaves it out: a bitmap has no capacity or rate to be wrong.
 */
class BitmapContractTest implements AddableContract {
  @Override
  public AddableFilter<String> create(long capacity, double rate) {
    Map<String, Long> numbers = new ConcurrentHashMap<>();
    AtomicLong next = new AtomicLong();
    return new Bitmap()
        .withKeys(Keys.LONG.from(key -> numbers.computeIfAbsent(key, unused -> next.getAndAdd(7))));
  }

  @Override
  public void refusesAnImpossibleCapacity(long capacity) {}

  @Override
  public void refusesAnImpossibleRate(double rate) {}

  /** The contract expects a rate above zero; {@link BitmapTest} checks the exact figures. */
  @Override
  public void reportsItsLoad() {}
}
