package dev.bloomery.cli.option;

import dev.bloomery.cli.store.ForeignFormat;
import dev.bloomery.cli.units.Show;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.internal.spelling.Parse;
import dev.bloomery.internal.spelling.Span;
import dev.bloomery.screening.ngrams.Overlap.Drop;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Connects the readers of option values to picocli. */
final class Converters {
  private Converters() {}

  private static class Reading<T> implements ITypeConverter<T> {
    private final Function<String, T> reader;

    Reading(Function<String, T> reader) {
      this.reader = reader;
    }

    @Override
    public final T convert(String text) {
      try {
        return reader.apply(text);
      } catch (IllegalArgumentException refusal) {
        throw new TypeConversionException(refusal.getMessage());
      }
    }
  }

  static final class KeyCount extends Reading<Long> {
    KeyCount() {
      super(Parse::count);
    }
  }

  static final class Rate extends Reading<Double> {
    Rate() {
      super(Parse::rate);
    }
  }

  static final class Share extends Reading<Double> {
    Share() {
      super(Share::parse);
    }

    private static double parse(String text) {
      try {
        return text.equals("0") ? 0 : Parse.rate(text);
      } catch (IllegalArgumentException refusal) {
        throw new IllegalArgumentException(
            "expected a share below 1, such as 0.8 or 80%, got '" + text + "'", refusal);
      }
    }
  }

  static final class Dropped extends Reading<Drop> {
    Dropped() {
      super(
          text ->
              Drop.valueOf(
                  find(List.of("both", "paragraphs", "documents"), text).toUpperCase(Locale.ROOT)));
    }
  }

  static final class Bytes extends Reading<Long> {
    Bytes() {
      super(Parse::size);
    }
  }

  static final class Window extends Reading<Span> {
    Window() {
      super(Parse::span);
    }
  }

  static final class Seed extends Reading<SeedOption.Seed> {
    Seed() {
      super(SeedOption.Seed::parse);
    }
  }

  static final class Kind extends Reading<FilterVariant> {
    Kind() {
      super(text -> find(FilterVariant.all(), text));
    }
  }

  static final class Format extends Reading<ForeignFormat> {
    Format() {
      super(text -> find(List.of(ForeignFormat.values()), text));
    }
  }

  /** Returns the value that prints as the text, in any letter case. */
  private static <T> T find(List<T> values, String text) {
    for (T value : values) {
      if (value.toString().equalsIgnoreCase(text.replace('_', '-'))) {
        return value;
      }
    }
    throw new IllegalArgumentException(
        "expected " + Show.list(values, "or") + ", got '" + text + "'");
  }
}
