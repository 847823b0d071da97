package dev.bloomery.spring;

import dev.bloomery.spring.internal.config.Declaration;
import dev.bloomery.spring.internal.config.Declarations;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/** The Actuator endpoint {@code bloomery}, which lists the filters and starts rebuilds. */
@Endpoint(id = "bloomery")
record BloomeryEndpoint(Declarations declarations, Guards guards) {
  /** Returns each filter's declaration, and each guard's state. */
  @ReadOperation
  public Map<String, Map<String, Object>> filters() {
    Map<String, Map<String, Object>> all = new LinkedHashMap<>();
    for (Declaration declared : declarations.all()) {
      Map<String, Object> filter = new LinkedHashMap<>();
      filter.put("kind", declared.plan.variant().name());
      filter.put("keys", declared.keys.keys().id());
      filter.put("capacity", declared.plan.capacity());
      filter.put("rate", declared.plan.rate());
      filter.put("home", declared.home.name().toLowerCase(Locale.ROOT));
      if (declared.guard != null) {
        filter.put("guard", GuardReport.of(guards.named(declared.name)));
      }
      all.put(declared.name, filter);
    }
    return all;
  }

  /** Asks for a guard to be rebuilt, after any rebuild that is running, and returns at once. */
  @WriteOperation
  public Map<String, String> rebuild(@Selector String name) {
    if (declarations.guards().stream().noneMatch(declared -> declared.name.equals(name))) {
      String problem = "there is no guard named '" + name + "'";
      throw new InvalidEndpointRequestException(problem, problem);
    }
    guards.named(name).requestRebuild();
    return Map.of("rebuild", "requested");
  }
}
