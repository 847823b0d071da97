package dev.bloomery.cli.dedupe;

import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.units.Show;
import java.io.IOException;

/** A state that cannot grow would pass its rate, and so drop new lines. */
final class StateFullException extends IOException {
  private static final long serialVersionUID = 1;

  private StateFullException(String message) {
    super(message);
  }

  static StateFullException ofFilter(String place, FilterLocation state, long capacity) {
    return new StateFullException(
        ("%s: %s is full at its capacity of %s, so dedupe stopped before this line, with the state"
                + " saved; go on with a state that grows: bloomery check -v %2$s INPUT | bloomery"
                + " dedupe --state NEW")
            .formatted(place, state, Show.count(capacity, "key")));
  }

  static StateFullException ofOverfullFilter(FilterLocation state, long capacity) {
    return new StateFullException(
        ("%s is over its capacity of %s, and would drop new lines; make a state that grows from"
                + " the lines seen so far: bloomery dedupe --state NEW LINES >/dev/null")
            .formatted(state, Show.count(capacity, "key")));
  }

  static StateFullException ofWindow(String place, FilterLocation state, long capacity) {
    return new StateFullException(
        ("%s: the window %s is full at its capacity of %s, so dedupe stopped before this line, with"
                + " the state saved; wait for keys to age out, or start a state with a larger -n")
            .formatted(place, state, Show.count(capacity, "key")));
  }
}
