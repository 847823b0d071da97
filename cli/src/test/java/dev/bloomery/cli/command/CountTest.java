package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CountTest extends CommandFixture {
  @Test
  void eachElementOfAJsonArrayHasItsCount() {
    run("build -o ~/f --kind spectral", "a\na\nb\n").ok();
    assertThat(
            run("count ~/f --field t", "{\"t\":[\"x\",\"a\",\"b\"]}\n{\"t\":\"a\"}\n{\"t\":[]}\n")
                .ok())
        .isEqualTo("0,2,1\t{\"t\":[\"x\",\"a\",\"b\"]}\n2\t{\"t\":\"a\"}\n0\t{\"t\":[]}\n");
  }
}
