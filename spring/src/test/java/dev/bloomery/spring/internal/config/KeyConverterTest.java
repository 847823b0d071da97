package dev.bloomery.spring.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.testing.KeySpellings.Spelling;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeyConverterTest {
  @ParameterizedTest
  @MethodSource("dev.bloomery.testing.KeySpellings#all")
  void aValueHasTheCommonHashOrIsRefused(Spelling value) {
    KeyConverter<?> converter = KeyConverter.named(value.type(), false);
    assertThat(converter.keys().id()).isEqualTo(value.id());
    assertThat(hash(converter, value.text())).isEqualTo(value.hash());
  }

  @Test
  void aNumberOfAnyClassIsAKeyIfItIsWhole() {
    KeyConverter<?> longs = KeyConverter.named("long", false);
    for (Object number : new Object[] {700, (short) 700, 700.0, new BigDecimal("7E+2")}) {
      assertThat(longs.tryConvert(number)).isEqualTo(700L);
    }
    assertThat(longs.tryConvert(7.5)).isNull();
    assertThat(longs.tryConvert(Double.NaN)).isNull();
  }

  @Test
  void anUnsignedIntIsStoredButNeverConfirmedAsItsNegativeTwin() {
    KeyConverter<?> ints = KeyConverter.named("int", true);
    assertThat(ints.convert(4294967294L)).isEqualTo(-2);
    assertThat(ints.tryConvert(4294967294L)).isNull();
    assertThat(ints.tryConvert(-2L)).isEqualTo(-2);
  }

  private static <K> Long hash(KeyConverter<K> converter, String text) {
    try {
      return converter.keys().hash(converter.convert(text));
    } catch (IllegalArgumentException refused) {
      return null;
    }
  }
}
