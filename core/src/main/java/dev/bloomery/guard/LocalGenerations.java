package dev.bloomery.guard;

import dev.bloomery.AddableFilter;
import dev.bloomery.Filter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Generations in this process. Each call reads one immutable state, so a swap is atomic. */
sealed class LocalGenerations<K> implements Generations<K> permits HeapGenerations {
  /**
   * @param frozen loaded keys in a filter that takes no more
   * @param current the other loaded keys, and those written since; null until loaded
   * @param next the generation that is being filled
   * @param rebuiltAt when the rebuild that filled the current one began
   */
  record State<K>(
      @Nullable Filter<K> frozen,
      @Nullable AddableFilter<K> current,
      @Nullable AddableFilter<K> next,
      @Nullable Instant rebuiltAt) {

    State<K> filling(@Nullable AddableFilter<K> filter) {
      return new State<>(frozen, current, filter, rebuiltAt);
    }
  }

  private final Supplier<? extends AddableFilter<K>> emptyFilters;
  private volatile State<K> state;

  LocalGenerations(@Nullable Filter<K> loaded, Supplier<? extends AddableFilter<K>> emptyFilters) {
    this.emptyFilters = emptyFilters;
    if (loaded instanceof AddableFilter<K> addable) {
      state = new State<>(null, addable, null, null);
    } else {
      state = new State<>(loaded, loaded == null ? null : emptyFilters.get(), null, null);
    }
  }

  @Override
  public Answer ask(K key) {
    State<K> now = state;
    if (now.current == null) {
      return Answer.NOT_LOADED;
    }
    return now.current.mightContain(key) || (now.frozen != null && now.frozen.mightContain(key))
        ? Answer.MAYBE
        : Answer.ABSENT;
  }

  @Override
  public void addAll(List<? extends K> keys) {
    State<K> now = state;
    addTo(now.current, keys);
    addTo(now.next, keys);
  }

  /** Most writes have one key, for which a batch costs more to set up than to run. */
  private void addTo(@Nullable AddableFilter<K> filter, List<? extends K> keys) {
    if (filter != null && keys.size() == 1) {
      filter.add(keys.get(0));
    } else if (filter != null) {
      filter.addAll(keys);
    }
  }

  @Override
  public Rebuild<K> beginRebuild() {
    return beginRebuild(emptyFilters);
  }

  final State<K> state() {
    return state;
  }

  final synchronized Rebuild<K> beginRebuild(Supplier<? extends AddableFilter<K>> empty) {
    if (state.next != null) {
      throw new IllegalStateException("a rebuild is already running");
    }
    AddableFilter<K> next = empty.get();
    Instant began = Instant.now();
    state = state.filling(next);
    return new Rebuild<>() {
      private boolean committed;

      @Override
      public void addAll(List<? extends K> keys) {
        next.addAll(keys);
      }

      @Override
      public void commit() {
        committed = true;
        state = new State<>(null, next, null, began);
      }

      @Override
      public void close() {
        if (!committed) {
          state = state.filling(null);
        }
      }
    };
  }

  @Override
  public Duration gracePeriod() {
    return Duration.ZERO;
  }
}
