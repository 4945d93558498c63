package dev.benchline.runner.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArtifactSizeTest {
  @TempDir Path folder;

  private long sizeWith(int bytes) throws IOException {
    Fixtures.write(
        folder.resolve("k.c"),
        "const char table[" + bytes + "] = {1}; int main(int n, char **v) { return table[n]; }");
    Fixtures.run(folder, "gcc", "k.c", "-o", "k");
    return ArtifactSize.of(folder.resolve("k"));
  }

  @Test
  void anExecutableGrowsByWhatWasAddedAndNotByPages() throws IOException {
    assertThat(sizeWith(6400) - sizeWith(64)).isEqualTo(6336);
  }

  @Test
  void anyOtherFileCountsWhole() throws IOException {
    assertThat(ArtifactSize.of(Fixtures.write(folder.resolve("script"), "abc"))).isEqualTo(3);
  }
}
