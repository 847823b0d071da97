package dev.bloomery.cli.corpus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.input.source.InputException;
import dev.bloomery.cli.input.source.Origin;
import dev.bloomery.screening.internal.KeyList;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Judges each file by its first text, and refuses JSON that would be misread without a sign. */
final class RecordCheck {
  private static final Pattern JSON_START =
      Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"[^\"]*\"\\s*:|\\s*[\\[{]\\s*$");
  private static final int START_BYTES = 100;

  private final Input input;
  private final ReadPurpose use;
  private @Nullable Origin checked;

  RecordCheck(Input input, ReadPurpose use) {
    this.input = input;
    this.use = use;
  }

  void accept(Batch rows) throws InputException {
    KeyList texts = rows.keys();
    if (texts.isEmpty() || rows.origin().equals(checked) || input.names().isEmpty()) {
      return;
    }
    checked = rows.origin();
    if (texts.array(0) != rows.text() || texts.start(0) != rows.rowStart(0) || input.isTable()) {
      return;
    }
    if (input.isJson() && use != ReadPurpose.LIST) {
      // The rows of a JSON document are its bare values, so the rest of each record would be lost.
      throw new InputException(
          rows.origin().name(),
          "is not JSON Lines, with one record on each line; `jq -c '.[]'` makes them of an array");
    }
    int length = Math.min(START_BYTES, texts.length(0));
    String start = new String(rows.text(), texts.start(0), length, ISO_8859_1);
    if (!input.isJson() && JSON_START.matcher(start).lookingAt()) {
      // Its escapes would count as words, and hide the n-grams around them.
      throw new InputException(
          rows.origin().name(), "is JSON; name the field that has the text, as in --field text");
    }
  }
}
