package dev.benchline.runner.exec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ExcerptTest {
  @Property(seed = "1")
  void keepsBothEndsOfAnyStream(@ForAll @IntRange(max = 40) int length) {
    String text = "abcdefghijklmnopqrstuvwxyz0123456789ABCD".substring(0, length);
    Excerpt excerpt = new Excerpt(10);
    excerpt.write(text.getBytes(UTF_8), 0, length);

    assertThat(excerpt)
        .hasToString(
            length <= 10
                ? text
                : text.substring(0, 5)
                    + "\n["
                    + (length - 10)
                    + " bytes left out]\n"
                    + text.substring(length - 5));
  }
}
