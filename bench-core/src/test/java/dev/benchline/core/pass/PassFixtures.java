package dev.benchline.core.pass;

import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What real compilers wrote. */
public final class PassFixtures {
  public static final Path FOLDER =
      Fixtures.CHECKOUT.resolve("bench-core/src/test/fixtures/passes");

  private PassFixtures() {}

  /** Unpacks an archive such as {@code dumps/gcc}, once, and gives its folder. */
  public static Path unpacked(String archive, Path into) throws IOException {
    Path folder = into.resolve(Path.of(archive).getFileName());
    if (Files.notExists(folder)) {
      Fixtures.run(into, "tar", "xzf", FOLDER.resolve(archive + ".tar.gz").toString());
    }
    return folder;
  }
}
