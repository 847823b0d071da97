package dev.bloomery.redis;

import dev.bloomery.Keys;
import dev.bloomery.RemovableFilter;
import dev.bloomery.testing.RemovableContract;

class CountingContractTest extends KindContract implements RemovableContract {
  CountingContractTest() {
    super(Client.JEDIS);
  }

  @Override
  public RemovableFilter<String> create(long capacity, double rate) {
    return redis.openOrCreateCounting(name(), Keys.STRING, capacity, rate);
  }
}
