package dev.bloomery.spring;

import dev.bloomery.FilterStats;
import dev.bloomery.guard.GuardStats;
import dev.bloomery.guard.GuardStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A guard's state and counts, for the health indicator and the endpoint. */
final class GuardReport {
  private GuardReport() {}

  static boolean isLoaded(ManagedGuard<?> managed) {
    GuardStatus status = managed.status;
    return status != null && status.loaded();
  }

  static Map<String, Object> of(ManagedGuard<?> managed) {
    Map<String, @Nullable Object> report = new LinkedHashMap<>();
    GuardStatus status = managed.status;
    FilterStats fill = managed.fill;
    report.put("state", stateOf(managed));
    report.put("outage", managed.outage);
    report.put("rebuildFailure", managed.rebuildFailure);
    if (status != null) {
      report.put("rebuilding", status.rebuilding());
      report.put("rebuiltAt", Objects.toString(status.rebuiltAt(), null));
    }
    if (fill != null) {
      report.put("capacity", fill.capacity());
      report.put("estimatedKeys", fill.estimatedKeys());
      report.put("presentRate", fill.currentRate());
      report.put("overfull", fill.overCapacity());
    }
    GuardStats stats = managed.guard.stats();
    report.put("rejected", stats.rejected());
    report.put("passed", stats.passed());
    report.put("passedButAbsent", stats.passedButAbsent());
    report.put("notLoaded", stats.notLoaded());
    report.put("failedOpen", stats.failedOpen());
    report.put("unconfirmed", stats.unconfirmed());
    report.put("confirmingQueries", stats.confirmingQueries());
    report.put("trustsFilter", managed.guard.trustsFilter());
    report.put("lastFailure", managed.guard.lastFailure().map(Throwable::getMessage).orElse(null));
    report.put("wrongRejections", managed.guard.wrongRejections());
    report.put("leakedTickets", managed.guard.leakedTickets());
    report.values().removeIf(Objects::isNull);
    return report;
  }

  private static String stateOf(ManagedGuard<?> managed) {
    if (managed.outage != null) {
      return "failing-open";
    } else if (!isLoaded(managed)) {
      return "not-loaded";
    }
    return managed.settings.given().shadow() ? "shadowing" : "guarding";
  }
}
