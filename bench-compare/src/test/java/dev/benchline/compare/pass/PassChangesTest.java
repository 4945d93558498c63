package dev.benchline.compare.pass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.benchline.core.pass.PassFixtures;
import dev.benchline.core.pass.PassLogs;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PassChangesTest {
  @TempDir static Path folder;

  private static PassChanges compare(String base, String head) throws IOException {
    Path logs = PassFixtures.unpacked("timing/opt22-repeats", folder);
    return PassChanges.of(
        new PassLogs().read(logs + "/" + base, null), new PassLogs().read(logs + "/" + head, null));
  }

  @Test
  void repeatsOfOneCompileShowNoSlowerPass() throws IOException {
    assertThat(compare("base-*", "again-*").slower()).isEmpty();
  }

  @Test
  void thePlantedPassAloneIsSlower() throws IOException {
    PassChanges changes = compare("base-*", "more-gvn-*");

    assertThat(changes.isConfirmed()).isTrue();
    assertThat(changes.slower())
        .extracting(
            PassChanges.Change::name, PassChanges.Change::baseNanos, PassChanges.Change::headNanos)
        .containsExactly(tuple("GVNPass", 0.0152e9, 0.0624e9));
    assertThat(changes.changes().get(0).name()).isEqualTo("GVNPass");
  }

  @Test
  void oneLogASideIsOnlyAHint() throws IOException {
    assertThat(compare("base-1.txt", "more-gvn-1.txt").isConfirmed()).isFalse();
  }
}
