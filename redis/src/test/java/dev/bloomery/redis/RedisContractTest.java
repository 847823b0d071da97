package dev.bloomery.redis;

import dev.bloomery.AddableFilter;
import dev.bloomery.Keys;

class RedisContractTest extends KindContract {
  RedisContractTest() {
    super(Client.LETTUCE);
  }

  @Override
  public AddableFilter<String> create(long capacity, double rate) {
    return redis.create(name(), Keys.STRING, capacity, rate);
  }
}
