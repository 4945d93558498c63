package dev.benchline.runner.harness.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReactorTest {
  @TempDir Path top;

  private void pom(String folder, String content) throws IOException {
    Fixtures.write(
        top.resolve(folder).resolve("pom.xml"), "\uFEFF<project>" + content + "</project>");
  }

  private static String modules(String name) {
    return "<modules><module>" + name + "</module></modules>";
  }

  private static String profile(String id, String content) {
    return "<profile><id>" + id + "</id>" + content + "</profile>";
  }

  @Test
  void onlyTheProfilesThatLeadToTheBenchmarksOrBringJmhAreSwitchedOn() throws IOException {
    pom(
        "",
        "<profiles>"
            + profile("benchmark-docs", modules("docs"))
            + profile("extras", modules("extra/pom.xml"))
            + "</profiles>");
    pom("extra", modules("../speed"));
    pom("speed", "<profiles>" + profile("micro", "org.openjdk.jmh") + "</profiles>");

    Reactor reactor = Reactor.of(top, List.of(top.resolve("speed")));

    assertThat(reactor.tops()).containsExactly(top);
    assertThat(reactor.profiles()).extracting(Pom.Profile::id).containsExactly("extras", "micro");
  }

  @Test
  void aProjectThatNoneListsIsBuiltBesideTheLibrary() throws IOException {
    pom("", modules("."));
    pom("speed", "");

    assertThat(Reactor.of(top, List.of(top.resolve("speed"))).tops())
        .containsExactly(top, top.resolve("speed"));
  }
}
