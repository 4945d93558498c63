package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import dev.benchline.cli.config.Survey;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Words;
import dev.benchline.runner.backend.Backends;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "init",
    header = "Write a benchline.toml for a folder, and on request the CI workflows.",
    description = "It replaces no file.",
    footer = {"", "Example:", "  benchline init --ci github"})
final class InitCommand implements Action {
  enum Ci {
    GITHUB(
        ImmutableMap.of(
            ".github/workflows/benchmark.yml",
            "github/benchmark.yml",
            ".github/workflows/benchmark-comment.yml",
            "github/benchmark-comment.yml",
            ".github/workflows/benchmark-main.yml",
            "github/benchmark-main.yml")),
    GITLAB(ImmutableMap.of(".gitlab-ci.yml", "gitlab-ci.yml"));

    /** From the path of each file to that of its model. */
    private final ImmutableMap<String, String> files;

    Ci(ImmutableMap<String, String> files) {
      this.files = files;
    }
  }

  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "The project's root. Default: the working folder.")
  Path folder = Path.of("");

  @Option(
      names = "--ci",
      paramLabel = "NAME",
      description = "Also write the workflows for github or gitlab.")
  @Nullable Ci ci;

  @Override
  public int execute(Context context) {
    if (!Files.isDirectory(folder)) {
      throw new BenchlineException(folder + ": no such folder");
    }
    Survey survey = Survey.of(folder.toAbsolutePath().normalize(), context.get(Backends.class));
    Map<Path, String> files =
        new LinkedHashMap<>(Map.of(folder.resolve("benchline.toml"), survey.configuration()));
    if (ci != null) {
      ci.files.forEach((file, model) -> files.put(folder.resolve(file), survey.workflow(model)));
    }
    if (files.keySet().stream().allMatch(Files::exists)) {
      throw new BenchlineException(
          "nothing to do: " + Joiner.on(", ").join(files.keySet()) + " already there");
    }
    files.forEach(
        (file, text) -> {
          if (Files.exists(file)) {
            context.outputs().warn(file + " is there already, and was left as it is");
          } else {
            new OutputFile(file).write(stream -> stream.write(text.getBytes(UTF_8)));
            context.outputs().say("Wrote " + file);
          }
        });
    context
        .outputs()
        .say(
            survey.paths().isEmpty()
                ? "Found no source file with a test block; benchline.toml shows how to add one, or an existing executable."
                : "Found " + Words.count(survey.programs(), "program") + ". Next: benchline run");
    if (ci != null) {
      context
          .outputs()
          .say(
              "In the CI's settings, set the variable BENCHLINE_REPOSITORY to Benchline's git URL. Add your toolchain's installation to the jobs that measure.");
    }
    return ExitCode.DONE;
  }
}
