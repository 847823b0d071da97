package dev.bloomery.cli.input.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.bloomery.cli.input.pipeline.BadRecordException;
import dev.bloomery.cli.input.pipeline.BatchBuilder;
import dev.bloomery.cli.input.pipeline.ByteSearch;
import dev.bloomery.cli.input.pipeline.Pipeline;
import dev.bloomery.cli.input.pipeline.RowProblem;
import dev.bloomery.cli.input.pipeline.Syntax;
import dev.bloomery.cli.input.source.Source;
import java.io.IOException;

/**
 * JSON that is laid out in any way, streamed. Its lines mean nothing, so each value of the field
 * becomes a row of its own.
 *
 * @param firstLine the line that the source is at
 */
record JsonDocument(FieldPath field, long firstLine) implements Syntax {
  private static final int TEXT_BYTES = 256 << 10;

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
      if (!value(path)) {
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
        found = true;
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          element(path);
        }
      } else if (token == JsonToken.START_OBJECT) {
        for (String member; (member = parser.nextFieldName()) != null; ) {
          byte[] name = member.getBytes(UTF_8);
          parser.nextToken();
          found |= value(field.enter(path, name, 0, name.length));
        }
      } else if (field.isReached(path) && token != JsonToken.VALUE_NULL) {
        found = take(parser.getText().getBytes(UTF_8));
      }
      return found;
    }

    private boolean take(byte[] value) throws IOException, BadRecordException {
      if (!rows.isVerbatim() && ByteSearch.isBlank(value, 0, value.length)) {
        return false;
      } else if (rows.isFull() || used + value.length >= text.length) {
        text = value.length < text.length ? text : new byte[value.length + 1];
        deliver();
      }
      int from = used;
      System.arraycopy(value, 0, text, from, value.length);
      used += value.length;
      moveTo(line());
      rows.value(0, text, from, used);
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
