package dev.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.input.source.Source;
import dev.bloomery.cli.input.table.TableSettings;
import dev.bloomery.cli.keys.KeyFormat;
import java.nio.charset.Charset;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Warns of options that have no effect on the input at hand. */
record IgnoredOptions(InputSettings settings, Consumer<String> warnings) {
  private static final String NO_TABLE = "without a table and --column";

  /**
   * Warns before the reading starts.
   *
   * @param files whether there are files, and not only keys given as arguments
   * @param list the settings for the list of an exact check
   */
  void report(KeyFormat format, ReadPurpose use, boolean files, @Nullable InputSettings list) {
    TableSettings table = settings.table();
    boolean tables = files && settings.isTable();
    boolean anyTables = tables || (list != null && list.isTable());
    boolean cells = !files && format.width() > 1;
    boolean inherits = list != null && list.inherited();
    warn("--column", settings.isTable() && !files && !inherits, "on -k");
    warn("--field", !settings.fields().isEmpty() && !files && !inherits, "on -k");
    warn("--match", settings.match() != null && !files, "on -k");
    warn("--encoding", !settings.encoding().equals(UTF_8) && !files && list == null, "on -k");
    warn("--delimiter", table.delimiter() != null && !tables && format.width() == 1, NO_TABLE);
    warn("--header or --no-header", table.header() != null && !tables, NO_TABLE);
    warn("--comments or --no-comments", table.comments() != null && !anyTables, NO_TABLE);
    warn("--no-quotes", !table.quotes() && !anyTables && !cells, NO_TABLE);
    warn("--backslash-escapes", table.backslashes() && !anyTables && !cells, NO_TABLE);
    boolean refusable =
        (files ? settings.canRefuse(format, use) : use == ReadPurpose.LIST && !format.isText())
            || (list != null && list.canRefuse(format, ReadPurpose.LIST));
    warn("--skip-invalid", settings.skipInvalid() && !refusable, "where no line can be refused");
  }

  /** Warns if a text's byte-order mark overrules the encoding that the user named. */
  void report(Source source) {
    Charset named = settings.encoding();
    Charset mark = source.mark();
    if (mark != null && !named.equals(UTF_8) && !mark.name().startsWith(named.name())) {
      warn(
          "--encoding",
          true,
          "on " + source.origin().name() + ", whose byte-order mark says " + mark);
    }
  }

  private void warn(String option, boolean idle, String when) {
    if (idle) {
      warnings.accept(option + " has no effect " + when);
    }
  }
}
