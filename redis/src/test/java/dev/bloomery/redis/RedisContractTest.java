package dev.bloomery.redis;

import dev.bloomery.AddableFilter;
import dev.bloomery.Keys;
import dev.bloomery.testing.AddableContract;
import java.util.UUID;

class RedisContractTest extends OnOneServer implements AddableContract {
  @Override
  public AddableFilter<String> create(long capacity, double rate) {
    return redis.create(UUID.randomUUID().toString(), Keys.STRING, capacity, rate);
  }

  @Override
  public int raceRounds() {
    return 1;
  }

  @Override
  public int racers() {
    return 2;
  }
}
