package dev.bloomery.cli.input;

import dev.bloomery.cli.input.json.FieldPath;
import dev.bloomery.cli.input.json.JsonSyntax;
import dev.bloomery.cli.input.lines.LineSyntax;
import dev.bloomery.cli.input.lines.RegexSyntax;
import dev.bloomery.cli.input.pipeline.ByteSearch;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.input.pipeline.Syntax;
import dev.bloomery.cli.input.source.Lookahead;
import dev.bloomery.cli.input.table.TableSettings;
import dev.bloomery.cli.input.table.TableSyntax;
import dev.bloomery.cli.keys.KeyFormat;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The validated input options. At most one of columns, fields and a pattern is given.
 *
 * @param nul whether records end in NUL
 * @param inherited whether it was said about other input, so that a text may be plain lines instead
 */
record InputSettings(
    TableSettings table,
    List<String> fields,
    @Nullable Pattern match,
    boolean nul,
    Charset encoding,
    boolean skipInvalid,
    boolean inherited) {

  /** Returns the number of values in a key. */
  int width() {
    return Math.max(1, table.columns().size() + fields.size());
  }

  boolean isTable() {
    return !table.columns().isEmpty();
  }

  /** Returns the syntax of a text. */
  Syntax syntax(Lookahead text, Consumer<String> warnings) {
    boolean nuls =
        nul
            && (!inherited
                || ByteSearch.find(text.bytes(), text.start(), text.end(), 0) < text.end());
    Syntax lines = new LineSyntax(nuls, warnings);
    Syntax otherwise = inherited && width() == 1 ? lines : null;
    if (isTable()) {
      return new TableSyntax(table, otherwise);
    } else if (!fields.isEmpty()) {
      return new JsonSyntax(fields.stream().map(FieldPath::new).toList(), nuls, otherwise);
    }
    return match == null ? lines : new RegexSyntax(match, nuls);
  }

  /** Returns the settings for the list of an exact check. */
  InputSettings forList(ExactOptions exact) {
    List<String> columns = exact.columns;
    if (columns.isEmpty() && exact.fields.isEmpty()) {
      TableSettings same = table.forAnother(table.columns());
      return new InputSettings(same, fields, null, nul, encoding, skipInvalid, true);
    } else if (!columns.isEmpty() && !exact.fields.isEmpty()) {
      throw new IllegalArgumentException("give --exact-column or --exact-field, not both");
    } else if (columns.equals(List.of("0"))) {
      columns = List.of();
    } else if (columns.stream().anyMatch(column -> column.matches("0+"))) {
      throw new IllegalArgumentException("--exact-column 0 is the whole line, and goes alone");
    }
    return new InputSettings(
        table.forAnother(columns), exact.fields, null, false, encoding, skipInvalid, false);
  }

  /** Returns whether any record could be refused, and so skipped instead. */
  boolean canRefuse(KeyFormat format, ReadPurpose use) {
    return isTable() || !fields.isEmpty() || (use == ReadPurpose.LIST && !format.isText());
  }
}
