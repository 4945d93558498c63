package dev.benchline.cli;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.inject.TypeLiteral;
import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.History;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Progress;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.core.store.Store;
import dev.benchline.report.Reporter;
import dev.benchline.report.publish.Publisher;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.measure.Runner;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What every command needs: its streams, and the parts that Guice wires together. */
final class Context {
  private final Outputs outputs;
  private final OutputFiles outputFiles;
  private boolean troubled;

  /** Made after parsing, so that {@code --help} does not pay for it. */
  private final Extensions extensions = Extensions.all(List.of());

  Context(Outputs outputs, OutputFiles outputFiles) {
    this.outputs = outputs;
    this.outputFiles = outputFiles;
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

  <T> T get(Class<T> type) {
    return extensions.get(type);
  }

  Map<String, Publisher> publishers() {
    return extensions.named(TypeLiteral.get(Publisher.class));
  }

  Reporter reporter(String name) {
    Map<String, Reporter> reporters = extensions.named(TypeLiteral.get(Reporter.class));
    Reporter reporter = reporters.get(name.toLowerCase(Locale.ROOT));
    if (reporter == null) {
      throw new BenchlineException(
          "unknown format \""
              + name
              + "\"; the formats are "
              + String.join(", ", reporters.keySet()));
    }
    return reporter;
  }

  Runner runner(Project project, Progress progress) {
    return new Runner(
        project.store(),
        get(Backends.class).withFirst(project.config().backends()),
        progress,
        Clock.systemUTC());
  }

  History history(Store store) {
    return new History(store, outputs::warn);
  }
}
