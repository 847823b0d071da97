package dev.bloomery.internal.home;

import dev.bloomery.testing.HomeContract;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(longs = {0, Long.MAX_VALUE})
class FileHomeTest extends HomeContract {
  @Parameter long mapAbove;
  @TempDir Path folder;

  @Override
  protected FilterHome open() {
    return new FileHome(folder.resolve("f"), Duration.ZERO, mapAbove);
  }
}
