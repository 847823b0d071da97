package dev.bloomery.cli.input.pipeline;

import dev.bloomery.cli.input.source.InputException;
import dev.bloomery.cli.input.source.Origin;
import dev.bloomery.cli.input.source.Sources;
import dev.bloomery.cli.units.Show;
import dev.bloomery.screening.ListReader;
import dev.bloomery.screening.ListSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects the problems in all of a command's input, and reports them at the end. */
public final class InputProblems {
  private final ReadPurpose use;
  private final Map<RowProblem, ProblemCount> flaws = new HashMap<>();
  private final ProblemCount doubtfulHeaders = new ProblemCount();
  private final ProblemCount headersAsData = new ProblemCount();
  private List<String> lastDoubtful = List.of();
  private final ProblemCount keylessFiles = new ProblemCount();
  private final @Nullable ListSet lists;
  private long keys;
  private long keysBeforeFile;
  private long keylessBeforeFile;

  InputProblems(ReadPurpose use, @Nullable ListSet lists) {
    this.lists = lists;
    this.use = use;
    for (RowProblem flaw : RowProblem.values()) {
      flaws.put(flaw, new ProblemCount());
    }
  }

  public void add(BatchBuilder rows, Origin origin, long firstLine) {
    keys += rows.batch().keys().size();
    for (BatchBuilder.Note note : rows.notes()) {
      of(note.flaw)
          .count(
              note.rows, () -> origin.place(firstLine + note.firstLine) + ": " + note.firstProblem);
    }
  }

  /** Notes a row that was taken for a header only because it came first. */
  public void doubtfulHeader(String place) {
    doubtfulHeaders.count(() -> place);
  }

  /** Notes a first row that was taken for data, though it may be a header. */
  public void headerAsData(String place) {
    headersAsData.count(() -> place);
  }

  /** Notes a first row that may be a header, and returns whether the one before was the same. */
  public boolean repeats(List<String> cells) {
    boolean same = cells.equals(lastDoubtful);
    lastDoubtful = cells;
    return same;
  }

  /** Notes a list without keys, unless it is an empty pipe or /dev/null, which are meant so. */
  public void endFile(Origin origin) {
    if (use == ReadPurpose.LIST
        && entries() == keysBeforeFile
        && (keyless() > keylessBeforeFile || Sources.isFile(origin.input()))) {
      keylessFiles.count(origin::name);
    }
    keysBeforeFile = entries();
    keylessBeforeFile = keyless();
  }

  /** Refuses input that was surely not what the user meant, and warns of the rest. */
  public void report(Consumer<String> warnings, boolean filterExists) throws InputException {
    ProblemCount invalid = of(RowProblem.INVALID);
    ProblemCount missing = of(RowProblem.MISSING);
    // Exceptions alone are worth adding to a filter, and make no new one.
    boolean empty = (filterExists ? entries() : keys) == 0;
    if (empty && missing.total() > 0 && invalid.total() == 0) {
      throw new InputException(missing.first(), "no other record has a key either");
    } else if (empty && use == ReadPurpose.LIST && keyless() > 0) {
      // This is what the error page of a failed download looks like.
      ProblemCount flawed = invalid.total() > 0 ? invalid : of(RowProblem.EMPTY);
      throw new InputException(
          flawed.total() > 0 ? flawed.first() : ListReader.warning(unappliedRules()),
          "no entry of the list is a valid key, so nothing was changed");
    } else if (empty && entries() > 0) {
      warnings.accept("the list has only exceptions, and blocks nothing");
    }
    invalid.report(
        warnings,
        switch (use) {
          case LIST -> "skipped %s invalid line%s";
          case CHECK, COUNT -> "%s invalid key%s did not match";
          case DEDUPE -> "kept %s line%s with an invalid key";
        });
    missing.report(
        warnings,
        switch (use) {
          case LIST -> "skipped %s record%s without a key";
          case CHECK, COUNT -> "%s record%s without a key did not match";
          case DEDUPE -> "kept %s record%s without a key";
        });
    of(RowProblem.UNEVEN).report(warnings, "the cells of %s row%s may have shifted");
    of(RowProblem.HASH_SIGN)
        .report(
            warnings, "took %s row%s with a leading # for data; give --comments or --no-comments");
    doubtfulHeaders.report(
        warnings, "took %s row%s for a header and not a key; give --header or --no-header");
    headersAsData.report(
        warnings, "took %s first row%s for data and not a header; give --header or --no-header");
    keylessFiles.report(warnings, "found no valid entry in %s file%s");
    if (unappliedRules() > 0) {
      warnings.accept(ListReader.warning(unappliedRules()));
    }
    if (lists != null && filterExists && lists.localCancellations() > 0) {
      warnings.accept(
          Show.count(lists.localCancellations(), "rule")
              + " cannot cancel a rule with options that the filter already holds; give all lists to one build");
    }
    if (lists != null && lists.liftedEntries() > 0) {
      warnings.accept(
          "the filter's exceptions still let "
              + Show.count(lists.liftedEntries(), "added domain")
              + " through; ||name^$important outranks a plain exception");
    }
  }

  private long entries() {
    return keys + (lists == null ? 0 : lists.lateRules());
  }

  private long unappliedRules() {
    return lists == null ? 0 : lists.unappliedRules();
  }

  private long keyless() {
    return of(RowProblem.INVALID).total()
        + of(RowProblem.MISSING).total()
        + of(RowProblem.EMPTY).total()
        + unappliedRules();
  }

  private ProblemCount of(RowProblem flaw) {
    return Objects.requireNonNull(flaws.get(flaw));
  }
}
