package dev.bloomery.testing;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.AddableFilter;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

/** What a filter promises that both takes keys and is stored in Bloomery's own format. */
public interface StoredAddableContract extends AddableContract, StoredContract {
  @Test
  default void goesOnAfterLoadingAsIfNeverSaved() throws Exception {
    AddableFilter<String> filter = create(10_000, 0.01);
    filter.addAll(keys("first", 5_000));
    InputStream in = new ByteArrayInputStream(bytesOf((NativeFilter<?>) filter));
    AddableFilter<String> loaded = (AddableFilter<String>) load(in, Keys.STRING);
    filter.addAll(keys("second", 5_000));
    loaded.addAll(keys("second", 5_000));
    assertThat(hits(loaded, keys("first", 5_000))).isEqualTo(5_000);
    assertThat(hits(loaded, keys("second", 5_000))).isEqualTo(5_000);
    assertThat(loaded.stats()).isEqualTo(filter.stats());
  }

  @Test
  default void savesWhileAnotherThreadAdds() throws Exception {
    AddableFilter<String> filter = create(120_000, 0.01);
    filter.addAll(keys("before", 20_000));
    Threads.race(
        2,
        thread -> {
          if (thread == 0) {
            keys("during", 100_000).forEach(filter::add);
          }
          for (int i = 0; i < 10; i++) {
            InputStream in = new ByteArrayInputStream(bytesOf((NativeFilter<?>) filter));
            assertThat(hits(load(in, Keys.STRING), keys("before", 20_000))).isEqualTo(20_000);
          }
        });
  }
}
