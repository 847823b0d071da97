package dev.bloomery.example;

import dev.bloomery.guard.LookupGuard;
import dev.bloomery.redis.RedisFilters;
import dev.bloomery.testing.Manual;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the Java blocks of the Spring and guard pages, and runs those that need no server. */
public class ManualTest {
  @TestFactory
  List<DynamicTest> blocks(@TempDir Path work) throws IOException {
    return Manual.tests("spring-example", new Given(), work);
  }

  /** A table with one user. */
  public static class Users {
    public void forEachId(Consumer<Long> ids) {
      ids.accept(1L);
    }

    public List<Long> existingIds(List<Long> ids) {
      return ids.contains(1L) ? List.of(1L) : List.of();
    }

    public String findName(long id) {
      return id == 1 ? "Ann" : null;
    }

    public long insert(String name) {
      return 2;
    }
  }

  /** The names that the blocks take as given. */
  public static class Given extends Manual.Scope {
    public final Users users = new Users();
    public RedisFilters redis;
    public Connection connection;
    public LookupGuard<Long> guard;

    @Override
    public List<String> packages() {
      return List.of(
          "dev.bloomery.example",
          "dev.bloomery.spring",
          "org.springframework.beans.factory.annotation",
          "org.springframework.data.jpa.repository");
    }

    @Override
    public boolean needsServer(String block) {
      return block.contains("redis.") || block.contains("connection.");
    }
  }
}
