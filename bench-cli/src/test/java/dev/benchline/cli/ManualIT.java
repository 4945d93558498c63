package dev.benchline.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Json;
import dev.benchline.core.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** The manual's examples, run as they are printed. */
class ManualIT {
  private static final Pattern SHELL = Pattern.compile("(?ms)^```sh\\n(.*?)^```$");

  @TempDir Path folder;

  @Test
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
    assertThat(output).contains("regressed", "is the culprit");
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
  void anExampleRunsFromTheRootOfACheckout(String block) throws IOException {
    Fixtures.installed("gcc");
    FileUtils.copyDirectory(
        Fixtures.CHECKOUT.resolve("docs/examples").toFile(),
        folder.resolve("docs/examples").toFile());
    Files.createSymbolicLink(folder.resolve("bench-cli"), Fixtures.CHECKOUT.resolve("bench-cli"));
    Files.createSymbolicLink(folder.resolve("benchline"), Cli.LAUNCHER);

    assertThat(shell(block)).isNotBlank();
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
