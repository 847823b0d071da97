package dev.bloomery.cli.input.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.bloomery.cli.input.pipeline.BadRecordException;
import dev.bloomery.cli.input.pipeline.BatchBuilder;
import dev.bloomery.cli.input.pipeline.ByteSearch;
import dev.bloomery.cli.input.pipeline.Pipeline;
import dev.bloomery.cli.input.pipeline.RowProblem;
import dev.bloomery.cli.input.pipeline.Syntax;
import dev.bloomery.cli.input.source.Source;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * JSON that is laid out in any way, streamed. Its lines mean nothing, so each value of the field
 * becomes a row of its own.
 *
 * @param firstLine the line that the source is at
 */
record JsonDocument(FieldPath field, Surrogates surrogates, long firstLine) implements Syntax {
  private static final int TEXT_BYTES = 256 << 10;

  private record Value(String text, long line) {}

  @Override
  public void read(Source source, Pipeline pipeline) throws IOException {
    StreamReadConstraints limits =
        StreamReadConstraints.builder()
            .maxNestingDepth(JsonSyntax.MAX_DEPTH)
            .maxStringLength(JsonSyntax.MAX_BYTES)
            .maxNameLength(JsonSyntax.MAX_BYTES)
            .maxNumberLength(JsonSyntax.MAX_BYTES)
            .build();
    JsonFactory factory =
        JsonFactory.builder()
            .streamReadConstraints(limits)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();
    try (JsonParser parser = factory.createParser(source.text())) {
      new Walk(parser, source, pipeline).run();
    }
  }

  private final class Walk {
    private final JsonParser parser;
    private final Source source;
    private final Pipeline pipeline;
    private byte[] text = new byte[TEXT_BYTES];
    private int used;
    private BatchBuilder rows;

    /** Where values wait while it is not known whether their element is the wanted one. */
    private @Nullable List<Value> waiting;

    Walk(JsonParser parser, Source source, Pipeline pipeline) {
      this.parser = parser;
      this.source = source;
      this.pipeline = pipeline;
      this.rows = pipeline.start(text);
    }

    void run() throws IOException {
      pipeline.beforeWaiting(this::deliver);
      long start = firstLine;
      try {
        while (parser.nextToken() != null) {
          start = line();
          element(0);
        }
      } catch (BadRecordException e) {
        rows.fail(e);
      } catch (StreamConstraintsException e) {
        throw fault(
            "past the limit of %s levels of nesting or %s MiB in a string"
                .formatted(JsonSyntax.MAX_DEPTH, JsonSyntax.MAX_BYTES >> 20));
      } catch (JsonProcessingException e) {
        // The rest of Jackson's message is advice for programmers.
        String problem = e.getOriginalMessage().split(" \\((for|start)|: enable|: maybe", 2)[0];
        throw fault("broken JSON in the value that starts at line " + start + ": " + problem);
      }
      deliver();
    }

    /** Walks a value that should hold the field, and counts it if it does not. */
    private void element(int path) throws IOException, BadRecordException {
      long start = line();
      if (!value(path) && waiting == null) {
        moveTo(start);
        rows.note(RowProblem.MISSING, field::describeMiss);
      }
    }

    /** Walks the value at hand, and returns whether it had the field or its elements answered. */
    private boolean value(int path) throws IOException, BadRecordException {
      JsonToken token = parser.currentToken();
      boolean found = false;
      if (path == FieldPath.OFF) {
        parser.skipChildren();
      } else if (token == JsonToken.START_ARRAY) {
        found = array(field.enterElement(path), field.index(path));
      } else if (token == JsonToken.START_OBJECT) {
        for (String member; (member = parser.nextFieldName()) != null; ) {
          byte[] name = member.getBytes(UTF_8);
          parser.nextToken();
          found |= value(field.enter(path, name, 0, name.length));
        }
      } else if (field.isReached(path) && !isMissing(token)) {
        found = take(new Value(parser.getText(), line()));
      }
      return found;
    }

    private boolean isMissing(JsonToken token) throws IOException {
      return token == JsonToken.VALUE_NULL
          || (token == JsonToken.VALUE_NUMBER_FLOAT && parser.getText().equals("NaN"));
    }

    private boolean array(int path, int index) throws IOException, BadRecordException {
      if (index < 0 && index != FieldPath.EACH) {
        return elementFromEnd(path, -index);
      }
      boolean found = index == FieldPath.EACH;
      for (long n = 0; parser.nextToken() != JsonToken.END_ARRAY; n++) {
        if (index == FieldPath.EACH) {
          element(path);
        } else {
          found |= value(index == n ? path : FieldPath.OFF);
        }
      }
      return found;
    }

    private boolean elementFromEnd(int path, int distance) throws IOException, BadRecordException {
      List<Value> outer = waiting;
      Deque<List<Value>> last = new ArrayDeque<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        waiting = new ArrayList<>();
        last.add(waiting);
        value(path);
        if (last.size() > distance) {
          last.remove();
        }
      }
      waiting = outer;
      boolean found = false;
      for (Value value : last.size() == distance ? last.element() : List.<Value>of()) {
        found |= take(value);
      }
      return found;
    }

    private boolean take(Value found) throws IOException, BadRecordException {
      if (waiting != null) {
        return waiting.add(found);
      }
      byte[] value = found.text.getBytes(UTF_8);
      if (!rows.isVerbatim() && ByteSearch.isBlank(value, 0, value.length)) {
        return false;
      } else if (rows.isFull() || used + value.length >= text.length) {
        text = value.length < text.length ? text : new byte[value.length + 1];
        deliver();
      }
      int from = used;
      System.arraycopy(value, 0, text, from, value.length);
      used += value.length;
      moveTo(found.line);
      boolean kept = surrogates != Surrogates.REPLACED && Surrogates.hasUnpaired(found.text);
      if (!kept || surrogates == Surrogates.BOTH) {
        rows.value(0, text, from, used);
      }
      if (kept) {
        byte[] key = Surrogates.encode(found.text);
        rows.value(0, key, 0, key.length);
      }
      text[used++] = '\n';
      rows.endRow(from, used);
      return true;
    }

    private long line() {
      return firstLine - 1 + parser.currentTokenLocation().getLineNr();
    }

    private void moveTo(long line) {
      rows.pass(line - rows.lines());
    }

    private void deliver() throws IOException {
      pipeline.deliver(rows, 0);
      rows = pipeline.start(text);
      used = 0;
    }

    private IOException fault(String problem) throws IOException {
      deliver();
      return source.fault(firstLine - 1 + parser.currentLocation().getLineNr(), problem);
    }
  }
}
