package dev.bloomery.spring;

import dev.bloomery.FilterStats;
import dev.bloomery.guard.GuardStats;
import dev.bloomery.guard.GuardStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a guard stands, for the health indicator and the endpoint. */
final class GuardReport {
  private GuardReport() {}

  static boolean isLoaded(ManagedGuard<?> kept) {
    GuardStatus status = kept.status;
    return status != null && status.loaded();
  }

  static Map<String, Object> of(ManagedGuard<?> kept) {
    Map<String, @Nullable Object> report = new LinkedHashMap<>();
    GuardStatus status = kept.status;
    FilterStats fill = kept.fill;
    report.put("state", stateOf(kept));
    report.put("outage", kept.outage);
    report.put("rebuildFailure", kept.rebuildFailure);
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
    GuardStats stats = kept.guard.stats();
    report.put("rejected", stats.rejected());
    report.put("passed", stats.passed());
    report.put("passedButAbsent", stats.passedButAbsent());
    report.put("notLoaded", stats.notLoaded());
    report.put("failedOpen", stats.failedOpen());
    report.put("unconfirmed", stats.unconfirmed());
    report.put("confirmingQueries", stats.confirmingQueries());
    report.put("trustsFilter", kept.guard.trustsFilter());
    report.put("lastFailure", kept.guard.lastFailure().map(Throwable::getMessage).orElse(null));
    report.put("wrongRejections", kept.guard.wrongRejections());
    report.put("leakedTickets", kept.guard.leakedTickets());
    report.values().removeIf(Objects::isNull);
    return report;
  }

  private static String stateOf(ManagedGuard<?> kept) {
    if (kept.outage != null) {
      return "failing-open";
    } else if (!isLoaded(kept)) {
      return "not-loaded";
    }
    return kept.settings.given().shadow() ? "shadowing" : "guarding";
  }
}
