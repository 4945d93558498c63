package dev.benchline.runner.probe;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.inject.TypeLiteral;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.profiler.Profiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Chooses among the profilers that are bound, and records with them. */
public record Profilers(JobContext job) {
  private static final String VARIABLE = "BENCHLINE_PROFILER";

  /** Runs a benchmark under a tool. */
  public interface Launch<T> {
    T under(UnaryOperator<Command> tool) throws BenchmarkFailure;
  }

  /** What a launch gave, and what the profiler saw of it. */
  record Recorded<T>(T result, List<Profiler.Sample> samples) {}

  Map<String, Profiler> all() {
    return job.extensions().named(TypeLiteral.get(Profiler.class));
  }

  /** Asks each profiler only once in a job. */
  String check(String name) throws BenchmarkFailure {
    return job.once(
        List.of(Profiler.class, name),
        String.class,
        () -> requireNonNull(all().get(name)).check(job));
  }

  /**
   * The one that the user named, else the first that works. Naming a sampler leaves the simulators
   * as they are, since it gives no counts.
   */
  Profiler ofKind(Profiler.Kind kind) throws BenchmarkFailure {
    String named = job.environment().variable(VARIABLE).orElse("");
    Profiler wanted = all().get(named);
    if (wanted == null && !named.isEmpty()) {
      throw new BenchmarkFailure(
          Outcome.Cause.TOOLCHAIN,
          VARIABLE
              + ": unknown profiler \""
              + named
              + "\"; the profilers are "
              + String.join(", ", all().keySet()));
    } else if (wanted != null && wanted.kind() == kind) {
      var unused = check(named);
      return wanted;
    } else if (wanted != null && kind == Profiler.Kind.SAMPLER) {
      throw new BenchmarkFailure(Outcome.Cause.TOOLCHAIN, VARIABLE + " names no sampler");
    }
    List<BenchmarkFailure> failures = new ArrayList<>();
    for (Map.Entry<String, Profiler> profiler :
        Maps.filterValues(all(), one -> one.kind() == kind).entrySet()) {
      BenchmarkFailure failure = Attempt.of(() -> check(profiler.getKey())).failure();
      if (failure == null) {
        return profiler.getValue();
      }
      failures.add(failure);
    }
    throw failures.get(0);
  }

  <T> Recorded<T> record(
      Profiler profiler,
      boolean needsFramePointers,
      Optional<Counting.Marks> marks,
      Launch<T> launch)
      throws BenchmarkFailure {
    return inFolder(
        profiler,
        needsFramePointers,
        marks,
        recording -> {
          T result = launch.under(profiler.wrap(recording));
          return new Recorded<>(result, profiler.collect(recording));
        });
  }

  /** The counters of some kernels of a GPU. See {@link Profiler#forKernels}. */
  public List<KernelLaunch> launches(List<String> kernels, boolean isMarked, Launch<?> launch)
      throws BenchmarkFailure {
    Profiler profiler = ofKind(Profiler.Kind.DEVICE).forKernels(kernels, isMarked);
    return inFolder(
        profiler,
        false,
        Optional.empty(),
        recording -> {
          // A tool that is refused the counters may take the server with it, and then knows best
          // why.
          Attempt<?> ran = Attempt.of(() -> launch.under(profiler.wrap(recording)));
          List<KernelLaunch> launches = profiler.launches(recording);
          ran.get();
          return launches;
        });
  }

  private interface Use<T> {
    T of(Profiler.Recording recording) throws BenchmarkFailure;
  }

  private <T> T inFolder(
      Profiler profiler, boolean needsFramePointers, Optional<Counting.Marks> marks, Use<T> use)
      throws BenchmarkFailure {
    Path folder = job.workspace().newPath("profile");
    Profiler.Recording recording =
        new Profiler.Recording(
            folder,
            job,
            needsFramePointers,
            marks.map(Counting.Marks::start).orElse(null),
            marks.map(Counting.Marks::end).orElse(null));
    try {
      Files.createDirectory(folder);
      return use.of(recording);
    } catch (BenchmarkFailure e) {
      throw profiler.explain(e);
    } catch (IOException e) {
      throw BenchlineException.about(folder, e);
    } finally {
      Workspace.delete(folder);
    }
  }
}
