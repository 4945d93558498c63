package dev.benchline.runner.capture;

import com.google.common.base.Ascii;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.Program;
import dev.benchline.core.ShellWords;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.privacy.SecretNames;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Inspection;
import dev.benchline.runner.build.Builder;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Finished;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;

/**
 * Captures one program under one variant. Each part has compiles of its own, since writing dumps
 * would count as pass time.
 */
@Internal
public final class CaptureJob {
  /** Starts the program's server through {@code change}, and calls each dataset once. */
  public interface Caller {
    void call(UnaryOperator<Command> change) throws BenchmarkFailure;
  }

  private final Program program;
  private final Builder builder;
  private final Caller caller;
  private final JobContext job;
  private final Duration limit;

  public CaptureJob(
      Program program, Builder builder, Caller caller, JobContext job, Duration limit) {
    this.program = program;
    this.builder = builder;
    this.caller = caller;
    this.job = job;
    this.limit = limit;
  }

  /**
   * Fills a folder that is new, empty or an earlier capture. A part that fails becomes a warning.
   *
   * @throws BenchmarkFailure if the toolchain is missing or no part could be had, and then the
   *     folder is as it was
   */
  public CompilerCapture into(Path folder, CaptureOptions options) throws BenchmarkFailure {
    if (Files.exists(folder)
        && CompilerCapture.at(folder).isEmpty()
        && !Arrays.equals(folder.toFile().list(), new String[0])) {
      throw new BenchlineException(
          folder + ": holds something other than a capture; name a new folder");
    }
    Map<String, String> facts = facts();
    Path staging = job.workspace().newPath("capture");
    try {
      List<String> warnings = fill(staging, options);
      CompilerCapture capture =
          new CompilerCapture(
              folder,
              program.name(),
              builder.variant().backend(),
              builder.variant().name(),
              facts,
              warnings);
      Files.createDirectories(folder);
      for (CompilerCapture.Part part : CompilerCapture.Part.values()) {
        Workspace.delete(capture.folderOf(part));
        if (Files.exists(staging.resolve(part.toString()))) {
          FileUtils.moveDirectory(
              staging.resolve(part.toString()).toFile(), capture.folderOf(part).toFile());
        }
      }
      capture.writeManifest();
      return capture;
    } catch (IOException e) {
      throw BenchlineException.about(folder, e);
    } finally {
      Workspace.delete(staging);
    }
  }

  /** Captures one part in a new folder; empty if the compiler does not show it. */
  public Optional<CompilerCapture> partInto(Path folder, CompilerCapture.Part part)
      throws BenchmarkFailure {
    CompilerCapture capture =
        new CompilerCapture(
            folder,
            program.name(),
            builder.variant().backend(),
            builder.variant().name(),
            facts(),
            List.of());
    try {
      Path partFolder = Files.createDirectories(capture.folderOf(part));
      capture.writeManifest();
      return inspect(part, partFolder, CaptureOptions.ALL.repeats())
          ? Optional.of(capture)
          : Optional.empty();
    } catch (IOException e) {
      throw BenchlineException.about(folder, e);
    }
  }

  private Map<String, String> facts() throws BenchmarkFailure {
    CompilerDriver.Identity identity = builder.identity();
    Map<String, String> facts = new HashMap<>(builder.variant().environment());
    facts.putAll(identity.environment());
    facts.putAll(
        Map.of(
            "backend",
            builder.variant().backend(),
            "compiler",
            identity.version(),
            "compiler's hash",
            Ascii.truncate(identity.hash(), 12, ""),
            "flags",
            ShellWords.join(identity.flags())));
    facts.replaceAll(
        (name, value) ->
            SecretNames.isSecret(name) ? Redaction.MASK : job.redaction().withoutSecrets(value));
    return facts;
  }

  /** Returns the warnings. */
  private List<String> fill(Path staging, CaptureOptions options)
      throws BenchmarkFailure, IOException {
    List<String> warnings = new ArrayList<>();
    List<String> hidden = new ArrayList<>();
    BenchmarkFailure failure = null;
    for (CompilerCapture.Part part : options.parts()) {
      Path folder = Files.createDirectories(staging.resolve(part.toString()));
      try {
        if (!inspect(part, folder, options.repeats())) {
          hidden.add(part.toString());
        }
      } catch (BenchmarkFailure e) {
        failure = e;
        warnings.add("no " + part + " could be captured: " + e.getMessage());
        Workspace.delete(folder);
      }
    }
    boolean nothing = warnings.size() + hidden.size() == options.parts().size();
    if (!hidden.isEmpty()) {
      warnings.add(
          "the compiler of the backend "
              + builder.variant().backend()
              + " does not show its "
              + String.join(" or ", hidden));
    }
    if (nothing) {
      throw failure != null
          ? failure
          : new BenchmarkFailure(Outcome.Cause.TOOLCHAIN, warnings.get(0));
    }
    return warnings;
  }

  /** Returns false if the backend leaves nothing. */
  private boolean inspect(CompilerCapture.Part part, Path folder, int timedCompiles)
      throws BenchmarkFailure, IOException {
    int repeats = part == CompilerCapture.Part.TIMINGS ? timedCompiles : 1;
    for (int repeat = 1; repeat <= repeats; repeat++) {
      Path scratch = Files.createDirectory(job.workspace().newPath("inspect"));
      try {
        builder
            .compiler()
            .inspect(part, new Compile(folder, folder.resolve(repeat + ".log"), scratch));
      } finally {
        Workspace.delete(scratch);
      }
    }
    return !InputPaths.inFolder(folder).isEmpty() || !Files.deleteIfExists(folder);
  }

  private final class Compile implements Inspection {
    private final Path folder;
    private final Path log;
    private final Path scratch;

    Compile(Path folder, Path log, Path scratch) {
      this.folder = folder.toAbsolutePath();
      this.log = log.toAbsolutePath();
      this.scratch = scratch.toAbsolutePath();
    }

    @Override
    public Program program() {
      return program;
    }

    @Override
    public Path folder() {
      return folder;
    }

    @Override
    public Path log() {
      return log;
    }

    @Override
    public Path scratch() {
      return scratch;
    }

    @Override
    public void run(Command step) throws BenchmarkFailure {
      job.processes().run(step, limit).requireCompiled("");
    }

    @Override
    public void runKeepingOutput(Command step, Path file) throws BenchmarkFailure {
      job.processes().run(step, limit, file).requireCompiled("");
    }

    @Override
    public void runKeepingErrors(Command step, Path file) throws BenchmarkFailure {
      Finished finished = job.processes().run(withErrorsIn(file, step), limit);
      finished.requireCompiled(new InputFile(file).beginning(2000));
    }

    @Override
    public void call(Map<String, String> variables, Path errors) throws BenchmarkFailure {
      caller.call(server -> withErrorsIn(errors, server.with(variables)));
    }

    private static Command withErrorsIn(Path file, Command command) {
      return command.under(List.of("sh", "-c", "exec \"$@\" 2>>\"$0\"", file.toString()));
    }
  }
}
