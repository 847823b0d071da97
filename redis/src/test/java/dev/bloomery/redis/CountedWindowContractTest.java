package dev.bloomery.redis;

import dev.bloomery.AddableFilter;
import dev.bloomery.Keys;

class CountedWindowContractTest extends KindContract {
  CountedWindowContractTest() {
    super(Client.JEDIS);
  }

  @Override
  public AddableFilter<String> create(long capacity, double rate) {
    return redis.openOrCreateWindow(name(), Keys.STRING, capacity, rate);
  }
}
