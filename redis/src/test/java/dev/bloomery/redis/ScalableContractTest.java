package dev.bloomery.redis;

import dev.bloomery.AddableFilter;
import dev.bloomery.Keys;

class ScalableContractTest extends KindContract {
  ScalableContractTest() {
    super(Client.LETTUCE);
  }

  /** Starts with an eighth of the room, so that the contract meets its growth. */
  @Override
  public AddableFilter<String> create(long capacity, double rate) {
    return redis.openOrCreateScalable(
        name(), Keys.STRING, capacity < 8 ? capacity : capacity / 8, rate);
  }
}
