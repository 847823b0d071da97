package dev.bloomery.redis;

import dev.bloomery.AddableFilter;
import dev.bloomery.Keys;
import java.time.Duration;

class TimedWindowContractTest extends KindContract {
  TimedWindowContractTest() {
    super(Client.JEDIS);
  }

  @Override
  public AddableFilter<String> create(long capacity, double rate) {
    return redis.openOrCreateWindow(name(), Keys.STRING, capacity, rate, Duration.ofHours(1));
  }
}
