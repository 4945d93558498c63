package dev.benchline.runner.proof;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.ShellWords;
import dev.benchline.core.pair.Delta;
import dev.benchline.runner.backend.Variant;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingChangesTest {
  private static Variant flags(String words) {
    return Variant.PLAIN.withFlags(ShellWords.split(words));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-O2 -g|-O3 -g|-O3",
        "-g|-mllvm -unroll-count=8 -g|-mllvm -unroll-count=8",
        "-fno-inline -DN=1|-DN=2|-DN=2,-fno-inline",
        "-C opt-level=3|-C opt-level=1 -C lto|-C opt-level=1,-C lto",
        "-O3 -O1|-O1 -O3|-O1 -O3"
      })
  void undoingEveryPartGivesTheBase(String base, String head, String names) {
    SettingChanges settings = new SettingChanges(flags(base), flags(head));

    assertThat(settings.deltas().stream().map(Delta::name).collect(joining(","))).isEqualTo(names);
    assertThat(settings.without(Set.copyOf(settings.deltas()))).isEqualTo(flags(base));
    assertThat(settings.without(Set.of())).isEqualTo(flags(head));
  }
}
