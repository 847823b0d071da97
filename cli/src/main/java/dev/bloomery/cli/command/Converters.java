package dev.bloomery.cli.command;

import dev.bloomery.cli.units.Parse;
import dev.bloomery.cli.units.Show;
import dev.bloomery.cli.units.Span;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Connects the readers of option values to picocli. */
final class Converters {
  private Converters() {}

  private abstract static class Reading<T> implements ITypeConverter<T> {
    abstract T read(String text);

    @Override
    public final T convert(String text) {
      try {
        return read(text);
      } catch (IllegalArgumentException refusal) {
        throw new TypeConversionException(refusal.getMessage());
      }
    }
  }

  static final class KeyCount extends Reading<Long> {
    @Override
    Long read(String text) {
      return Parse.count(text);
    }
  }

  static final class Rate extends Reading<Double> {
    @Override
    Double read(String text) {
      return Parse.rate(text);
    }
  }

  static final class Bytes extends Reading<Long> {
    @Override
    Long read(String text) {
      return Parse.size(text);
    }
  }

  static final class Window extends Reading<Span> {
    @Override
    Span read(String text) {
      return Parse.span(text);
    }
  }

  static final class Seed extends Reading<Long> {
    @Override
    Long read(String text) {
      return Parse.seed(text);
    }
  }

  /** Finds the value that prints as the text, in any letter case. */
  static final class Named<T> extends Reading<T> {
    private final List<T> values;

    Named(T[] values) {
      this.values = List.of(values);
    }

    @Override
    T read(String text) {
      for (T value : values) {
        if (value.toString().equalsIgnoreCase(text.replace('_', '-'))) {
          return value;
        }
      }
      throw new IllegalArgumentException(
          "expected " + Show.list(values, "or") + ", got '" + text + "'");
    }
  }
}
