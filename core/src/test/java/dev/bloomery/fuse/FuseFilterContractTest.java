package dev.bloomery.fuse;

import dev.bloomery.Filter;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.testing.StoredContract;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

class FuseFilterContractTest implements StoredContract {
  @Override
  public Filter<String> filterOf(List<String> keys, double rate) {
    return FuseFilter.build(Keys.STRING, keys, rate);
  }

  @Override
  public <K> NativeFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return FuseFilter.load(in, keys);
  }
}
