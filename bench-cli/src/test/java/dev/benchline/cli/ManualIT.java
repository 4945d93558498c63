package dev.benchline.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Json;
import dev.benchline.core.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** The manual's examples, run as they are printed. */
class ManualIT {
  private static final Pattern SHELL = Pattern.compile("(?ms)^```sh\\n(.*?)^```$");

  /** What each example prints, under a word that only it has. */
  private static final ImmutableMap<String, String> OUTPUT_OF_EXAMPLES =
      ImmutableMap.of(
          "--shard",
              "(?s).*1 dataset measured.*1 dataset measured.*2 datasets measured.*matmul\\.c.*stencil\\.c.*",
          "ExamplePlugin", "2 datasets measured(, of which \\d did not settle)?\\.",
          "TinyCompiler",
              "(?s).*takes the most time.*remove-dead-ops.*4 ops in 2 groups, 1 of them fused.*");

  @TempDir Path folder;

  @Test
  @Tag("long")
  void theTutorialRunsFromStartToEnd() throws IOException {
    Fixtures.installed("gcc");
    String script =
        SHELL
            .matcher(Files.readString(Fixtures.CHECKOUT.resolve("docs/tutorial.md")))
            .results()
            .map(block -> block.group(1))
            .collect(joining());
    Fixtures.write(
        folder.resolve(".gitconfig"), "[user]\nname = Test\nemail = test@example.invalid\n");
    String output = shell(script);
    assertThat(output)
        .containsSubsequence(
            "Found 1 program",
            "1 dataset measured",
            "1 regressed",
            "(Walk by columns) is the culprit",
            "### 🔴")
        .contains("The cause (- base, + new)", "j * n + i");
    assertThat(folder.resolve("demo/site/index.html")).exists();
    Schemas.check(
        "show",
        Json.MAPPER.readTree(
            Iterables.getLast(
                List.of(folder.resolve("demo/.benchline/runs").toFile().listFiles()))));
  }

  static Stream<String> examplesThatNeedOnlyGcc() throws IOException {
    // ExtendingIT has the README's.
    return blocks().stream()
        .filter(Pattern.compile("(?<!ab )docs/examples/(c|compiler)\\b").asPredicate());
  }

  @ParameterizedTest
  @MethodSource("examplesThatNeedOnlyGcc")
  @Tag("long")
  void anExampleRunsFromTheRootOfACheckout(String block) throws IOException {
    Fixtures.installed("gcc");
    FileUtils.copyDirectory(
        Fixtures.CHECKOUT.resolve("docs/examples").toFile(),
        folder.resolve("docs/examples").toFile());
    Files.createSymbolicLink(folder.resolve("bench-cli"), Fixtures.CHECKOUT.resolve("bench-cli"));
    Files.createSymbolicLink(folder.resolve("benchline"), Cli.LAUNCHER);

    Collection<String> expected = Maps.filterKeys(OUTPUT_OF_EXAMPLES, block::contains).values();
    assertThat(expected).as("the expected output of this example").hasSize(1);

    assertThat(shell(block)).matches(Iterables.getOnlyElement(expected));
  }

  private String shell(String script) throws IOException {
    String path =
        Joiner.on(':')
            .join(
                Cli.LAUNCHER.getParent(),
                Path.of(System.getProperty("java.home"), "bin"),
                System.getenv("PATH"));
    return Fixtures.run(
        folder,
        "env",
        "-i",
        "HOME=" + folder,
        "PATH=" + path,
        "BENCHLINE_LOCK=" + folder.resolve("lock"),
        "BENCHLINE_JAVA_OPTIONS=-XX:TieredStopAtLevel=1",
        "bash",
        "-ec",
        script);
  }

  private static List<String> blocks() throws IOException {
    List<String> blocks = new ArrayList<>();
    for (Path page : pages()) {
      SHELL.matcher(Files.readString(page)).results().forEach(block -> blocks.add(block.group(1)));
    }
    return blocks;
  }

  static Stream<String> commandLines() throws IOException {
    List<String> lines = new ArrayList<>();
    blocks().forEach(block -> block.replace("\\\n", " ").lines().forEach(lines::add));
    Queue<CommandLine> commands = new ArrayDeque<>(List.of(Main.commandLine()));
    for (CommandLine command : Iterables.consumingIterable(commands)) {
      List<String> footer = List.of(command.getCommandSpec().usageMessage().footer());
      assertThat(footer).as(command.getCommandName()).contains("Example:");
      footer.forEach(lines::add);
      commands.addAll(command.getSubcommands().values());
    }
    return lines.stream()
        .map(String::strip)
        .filter(line -> line.matches("(\\./)?benchline .*"))
        .map(line -> line.replaceFirst("\\s+(#|\\||>|&&).*", ""))
        .distinct();
  }

  @ParameterizedTest
  @MethodSource("commandLines")
  void everyOtherCommandLineIsUnderstood(String line) {
    assertThat(
            Main.commandLine()
                .parseArgs(ShellWords.split(line).stream().skip(1).toArray(String[]::new))
                .unmatched())
        .isEmpty();
  }

  @Test
  void theExampleOfEverySettingIsValid() throws IOException {
    Matcher toml =
        Pattern.compile("(?ms)^```toml\\n(.*?)^```$")
            .matcher(Files.readString(Fixtures.CHECKOUT.resolve("docs/configuration.md")));
    assertThat(toml.find()).isTrue();
    Fixtures.write(folder.resolve("benchline.toml"), toml.group(1));
    Fixtures.commit(folder);
    new Cli(folder).run(0, "history --repo .");
  }

  @Test
  void everyLinkToAFileLeadsSomewhere() throws IOException {
    for (Path page : pages()) {
      assertThat(
              Pattern.compile("\\]\\(([^)#:]+)[)#]")
                  .matcher(Files.readString(page))
                  .results()
                  .map(link -> page.resolveSibling(link.group(1))))
          .allSatisfy(target -> assertThat(target).exists());
    }
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> files = Files.list(Fixtures.CHECKOUT.resolve("docs"))) {
      return Stream.concat(
              Stream.of(Fixtures.CHECKOUT.resolve("README.md")),
              files.filter(file -> file.toString().endsWith(".md")))
          .toList();
    }
  }
}
