package dev.benchline.cli;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.app.Benchline;
import dev.benchline.app.Settings;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.store.AtomicFiles;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** What every command needs: its streams, and Benchline as its flags set it up. */
final class Context {
  private final Outputs outputs;
  private final OutputFiles outputFiles;
  private final Environment environment;
  private final Benchline benchline;
  private boolean troubled;

  Context(CommandLine.Model.CommandSpec command, Outputs outputs, Environment environment) {
    this.outputs = outputs;
    this.environment = environment;
    this.outputFiles = new OutputFiles(command, environment);
    Settings settings =
        new Settings()
            .variables(environment.variables())
            .clock(environment.clock())
            .executor(environment.executor())
            .progress(outputs.progress(false))
            .warnings(outputs::warn)
            .problems(problem -> fail(String.valueOf(problem.getMessage())));
    apply(command, settings);
    this.benchline = Benchline.open(environment.folder(), settings);
  }

  private void apply(CommandLine.Model.CommandSpec flags, Settings settings) {
    if (flags.userObject() instanceof SettingFlags own) {
      own.applyTo(settings, this);
    }
    flags.mixins().values().forEach(mixin -> apply(mixin, settings));
  }

  Benchline benchline() {
    return benchline;
  }

  Environment environment() {
    return environment;
  }

  /** Runs work that Ctrl-C cancels. */
  int cancellably(IntSupplier work) {
    return Interrupts.guard(benchline::cancel, work);
  }

  Outputs outputs() {
    return outputs;
  }

  OutputFiles outputFiles() {
    return outputFiles;
  }

  /** Gives what writes to the file, which is checked now; if none is named, what prints. */
  Consumer<AtomicFiles.Content> target(@Nullable Path file) {
    return file == null ? outputs::print : outputFiles.named(file)::write;
  }

  /**
   * Saves something. If that fails, the command says so and goes on, so that what it measured can
   * still go elsewhere.
   */
  @CanIgnoreReturnValue
  boolean attempt(Runnable saving) {
    try {
      saving.run();
      return true;
    } catch (BenchlineException e) {
      fail(String.valueOf(e.getMessage()));
      return false;
    }
  }

  /** Reports a problem that is no benchmark's. */
  void fail(String problem) {
    outputs.fail(problem);
    troubled = true;
  }

  boolean hasFailed() {
    return troubled;
  }

  /** Workflows pass over a failed benchmark, so a problem wins over that. */
  int exitCode(int ofCommand) {
    return troubled && ofCommand != ExitCode.GATE_TRIPPED ? ExitCode.BAD_INPUT : ofCommand;
  }
}
