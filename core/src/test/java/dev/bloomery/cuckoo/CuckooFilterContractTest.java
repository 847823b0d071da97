package dev.bloomery.cuckoo;

import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.RemovableFilter;
import dev.bloomery.testing.RemovableContract;
import dev.bloomery.testing.StoredAddableContract;
import java.io.IOException;
import java.io.InputStream;

class CuckooFilterContractTest implements RemovableContract, StoredAddableContract {
  @Override
  public RemovableFilter<String> create(long capacity, double rate) {
    return CuckooFilter.create(Keys.STRING, capacity, rate);
  }

  @Override
  public <K> NativeFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return CuckooFilter.load(in, keys);
  }
}
