package dev.bloomery.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Ability;
import dev.bloomery.AddableFilter;
import dev.bloomery.Filter;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.RemovableFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import dev.bloomery.guard.LookupGuard;
import dev.bloomery.spring.internal.config.BloomeryProperties;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;

class PropertiesTest extends Fixture {
  @TempDir Path folder;

  record ByType(AddableFilter<String> seen, RemovableFilter<UUID> open, LookupGuard<Long> guard) {}

  @Test
  void declareBeansByNameAndType() {
    var context =
        start(
            HEAP_IDS
                + "urls.keys=URL urls.window=10min urls.capacity=1e4 urls.rate=0.1% "
                + "sessions.kind=Cuckoo sessions.keys=uuid sessions.capacity=2,000",
            ByType.class);
    ByType beans = context.getBean(ByType.class);
    assertThat(beans.seen()).isSameAs(context.getBean("urls"));
    assertThat(beans.open()).isSameAs(context.getBean("sessions"));
    assertThat(beans.guard()).isSameAs(context.getBean("ids"));
    assertThat(Filters.planOf((NativeFilter<?>) beans.seen()))
        .isEqualTo(
            FilterPlan.of(FilterVariant.named("window"), 10_000, 0.001)
                .withWindow(Duration.ofMinutes(10)));
    beans.seen().add("HTTP://Example.com/a#top");
    assertThat(beans.seen().mightContain("http://example.com/a")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloom", "counting"})
  @SuppressWarnings("unchecked")
  void keepAFilterInAFileAcrossRestarts(String kind) {
    String properties = "f.home=file f.kind=" + kind + " f.path=" + folder.resolve("f");
    try (ConfigurableApplicationContext first = start(properties + " f.capacity=1k")) {
      first.getBean("f", AddableFilter.class).add("kept");
      assertThatThrownBy(() -> start(properties + " f.capacity=1k"))
          .hasStackTraceContaining("bloomery.filters.f.path");
    }
    assertThatThrownBy(() -> start(properties + " f.capacity=2k"))
        .hasStackTraceContaining("capacity=1000");
    try (ConfigurableApplicationContext again = start(properties + " f.capacity=1k")) {
      assertThat(again.getBean("f", Filter.class).mightContain("kept")).isTrue();
    }
  }

  @Test
  void giveEachBeanTheTypeThatItIsDeclaredWith() throws Exception {
    StringBuilder properties = new StringBuilder("text.capacity=1k ");
    List<String> names = new ArrayList<>(List.of("text"));
    for (FilterVariant kind : FilterVariant.all()) {
      Path file = folder.resolve(kind.name());
      Filters.build(Keys.LONG, FilterPlan.of(kind, 1_000, 1e-6), List.of(1L)).save(file);
      for (String home : kind.can(Ability.ADD) ? List.of("file", "heap") : List.of("file")) {
        String name = kind + "-in-" + home;
        names.add(name);
        String own =
            "#.kind=%s #.home=%s #.keys=long #.capacity=1k #.rate=1e-6 ".formatted(kind, home);
        properties.append(
            (home.equals("file") ? own + "#.path=" + file + " " : own).replace("#", name));
      }
    }
    try (ConfigurableApplicationContext context = start(properties.toString().strip())) {
      for (String name : names) {
        assertThat(context.getBean(name))
            .isInstanceOf(
                context.getBeanFactory().getBeanDefinition(name).getResolvableType().toClass());
      }
    }
  }

  @Test
  @SuppressWarnings("unchecked")
  void openAFileOfAKindThatIsBuiltOnce() throws Exception {
    FilterPlan plan = FilterPlan.of(FilterVariant.named("fuse"), 1, 1e-6);
    Filters.build(Keys.STRING, plan, List.of("listed")).save(folder.resolve("f"));
    Filter<String> filter =
        start("f.home=file f.kind=fuse f.path=" + folder.resolve("f")).getBean("f", Filter.class);
    assertThat(List.of("listed", "other")).filteredOn(filter::mightContain).containsOnly("listed");
  }

  @ParameterizedTest
  @CsvSource({
    "minimal-increase, spectral, 1e-6",
    "spectral, minimal-increase, 1e-6",
    "fuse, fuse, 1e-9"
  })
  void refuseAFileThatPromisesLess(String stored, String kind, String rate) throws Exception {
    FilterPlan plan = FilterPlan.of(FilterVariant.named(stored), 1_000, 1e-6);
    Filters.build(Keys.STRING, plan, List.of("listed")).save(folder.resolve("f"));
    String properties = "f.home=file f.capacity=1k f.kind=%s f.rate=%s f.path=%s";
    assertThatThrownBy(() -> start(properties.formatted(kind, rate, folder.resolve("f"))))
        .hasStackTraceContaining("and the properties ask for");
  }

  @Test
  void refuseAFileThatACrashLeftBehindUnlessToldToGoOn() throws Exception {
    String properties = "f.home=file f.kind=scalable f.capacity=1k f.path=" + folder.resolve("f");
    Path mark = folder.resolve("f.unsaved");
    try (ConfigurableApplicationContext running = start(properties)) {
      assertThat(mark).exists();
    }
    assertThat(mark).doesNotExist();

    Files.createFile(mark);
    assertThatThrownBy(() -> start(properties)).hasStackTraceContaining("was not saved");
    assertThat(mark).exists();
    start(properties + " f.tolerate-loss=true").close();
    assertThat(mark).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          f.capacty=1k                                        | f.capacty     | capacity, rate
          f.kind=blom                                         | f.kind        | cuckoo
          f.kind=bloom                                        | f.capacity    | scalable
          f.capacity=1,5M                                     | f.capacity    | 1e6 or 1M
          f.capacity=1k f.rate=2                              | f.rate        | between 0 and 1
          f.capacity=1k f.keys=string                         | f.keys        | text, long
          f.kind=bitmap                                       | f.keys        | long
          f.window=10m                                        | f.window      | min for minutes
          f.window=1h f.kind=cuckoo                           | f.window      | remove kind
          f.capacity=1k f.home=file                           | f.path        | both
          f.capacity=1k f.home=redis                          | f.home        | RedisConnectionFactory
          f.capacity=1k f.home=redis f.kind=cuckoo            | f.kind        | counting
          f.kind=fuse                                         | f.kind        | build a file
          f.guard.query=q                                     | f.equality    | folded
          f.keys=long f.guard.shadow=true                     | f.guard.query | KeySource
          f.keys=long f.guard.query=q f.guard.confirm=false   | f.guard.single-instance | redis
          f.keys=long f.guard.source=s                        | f.guard.confirmer | confirm-query
          ids.guard.confirmer=c                               | ids.guard.confirmer | Define one
          ids.guard.confirm-query=select~1                    | ids.guard.confirm-query | in (:keys)
          ids.guard.confirm-every=1s                          | ids.guard.confirm-timeout | Raise
          ids.guard.on-write-failure=let-through              | ids.guard.on-write-failure | confirm
          ids.guard.rebuild-every=10m                         | ids.guard.rebuild-every | 10min
          ids.capacity=10G                                    | ids.capacity  | -Xmx
          ids.guard.query=                                    | ids.guard.query | KeySource
          ids.home=redis ids.kind=scalable                    | ids.kind      | Remove it
          ids.kind=window                                     | ids.kind      | never forgets
          ids.home=file ids.path=p                            | ids.home      | heap or redis
          f.keys=int f.guard.source=s f.guard.confirmer=c | f.guard.source | KeySource
          """)
  void stopStartUpWithTheirNameAndTheWayOut(String properties, String name, String wayOut) {
    assertThatThrownBy(() -> start(HEAP_IDS + properties))
        .hasStackTraceContaining("bloomery.filters." + name + ": ")
        .hasStackTraceContaining(wayOut);
  }

  @Test
  void haveMetadataForEditors() throws Exception {
    Path metadata = Path.of("target/classes/META-INF/spring-configuration-metadata.json");
    assertThat(Files.readString(metadata, UTF_8))
        .contains("bloomery.filters", BloomeryProperties.Filter.class.getName());
  }
}
