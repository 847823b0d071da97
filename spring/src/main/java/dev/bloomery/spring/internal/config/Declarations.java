package dev.bloomery.spring.internal.config;

import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/** Every declared filter, by name. */
public final class Declarations {
  private final Map<String, Declaration> byName = new LinkedHashMap<>();

  public Declarations(Environment environment) {
    bind(environment)
        .filters()
        .forEach((name, filter) -> byName.put(name, new Declaration(name, filter)));
  }

  private static BloomeryProperties bind(Environment environment) {
    // The environment is exempt, since the command has variables with the same prefix.
    BindHandler strict =
        new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter());
    try {
      return Binder.get(environment)
          .bindOrCreate("bloomery", Bindable.of(BloomeryProperties.class), strict);
    } catch (BindException failure) {
      if (failure.getCause() instanceof UnboundConfigurationPropertiesException unknown) {
        throw new SetupException(
            unknown.getUnboundProperties().iterator().next().getName().toString(),
            "there is no such property",
            "Under bloomery.filters.NAME there are %s, and under its guard %s."
                .formatted(
                    namesIn(BloomeryProperties.Filter.class),
                    namesIn(BloomeryProperties.Guard.class)));
      }
      throw failure;
    }
  }

  private static List<String> namesIn(Class<? extends Record> type) {
    return Arrays.stream(type.getRecordComponents())
        .map(RecordComponent::getName)
        .map(DataObjectPropertyName::toDashedForm)
        .toList();
  }

  public Collection<Declaration> all() {
    return byName.values();
  }

  public List<Declaration> guards() {
    return all().stream().filter(declared -> declared.guard != null).toList();
  }

  /** Returns the guard that an annotation names. */
  public Declaration guard(String name, String user) {
    Declaration found = byName.get(name);
    if (found == null || found.guard == null) {
      throw new SetupException(
          user,
          "there is no guard named '" + name + "'",
          "Set bloomery.filters.%s.guard.query, or name one of %s."
              .formatted(name, guards().stream().map(declared -> declared.name).toList()));
    }
    return found;
  }
}
