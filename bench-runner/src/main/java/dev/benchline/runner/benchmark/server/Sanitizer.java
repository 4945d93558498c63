package dev.benchline.runner.benchmark.server;

import com.google.common.base.Strings;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.CudaToolkit;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.server.CallTime;
import dev.benchline.runner.server.Launch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** One untimed call under NVIDIA's {@code compute-sanitizer}, which sees each stray access. */
record Sanitizer(Kernels kernels, Workload workload) {
  /** An error's heading, and the line that says where. */
  private static final Pattern STRAY_ACCESS =
      Pattern.compile(
          "(?m)^=+ Invalid (?:__)?(\\w+?)(?:__)? (.*)\\n=+ +at (.*?)(?:\\+0x\\p{XDigit}+)?(?: in (.*:\\d+))?$");

  /** {@code place} is empty if the code has no lines. */
  record StrayAccess(String text, String place) {
    static Optional<StrayAccess> firstIn(String log) {
      return STRAY_ACCESS
          .matcher(log)
          .results()
          .findFirst()
          .map(
              found ->
                  new StrayAccess(
                      "%s makes an invalid %s %s"
                          .formatted(found.group(3), found.group(1), found.group(2)),
                      Strings.nullToEmpty(found.group(4))));
    }

    @Override
    public String toString() {
      return (place.isEmpty() ? "" : place + ": ") + text + ", says compute-sanitizer";
    }
  }

  /**
   * Fails if the call makes a stray access. A sanitizer that cannot run it fails nothing.
   *
   * @return what a reader of the timing should know
   */
  List<String> check() throws BenchmarkFailure {
    Case source = workload.source();
    Optional<Path> tool =
        kernels.usesCuda(source)
            ? CudaToolkit.program(
                "compute-sanitizer", source.variant(), source.setup().files().job())
            : Optional.empty();
    if (tool.isEmpty()) {
      return List.of();
    }
    Attempt<Optional<StrayAccess>> found = Attempt.of(() -> call(tool.get(), workload.launch()));
    Optional<StrayAccess> stray = found.ifSucceeded().flatMap(one -> one);
    if (stray.isPresent()) {
      throw new BenchmarkFailure(Outcome.Cause.ERROR, withLine(tool.get(), stray.get()).toString());
    }
    return found.failure() == null ? List.of() : List.of("compute-sanitizer could not run it");
  }

  private StrayAccess withLine(Path tool, StrayAccess stray) {
    return !stray.place.isEmpty()
        ? stray
        : Attempt.of(() -> call(tool, kernels.launchWithLines(workload)))
            .ifSucceeded()
            .flatMap(again -> again)
            .orElse(stray);
  }

  private Optional<StrayAccess> call(Path tool, Launch launch) throws BenchmarkFailure {
    Path log = kernels.job().workspace().newPath("sanitizer");
    // An allocator's pool or a guard zone would hide an access, and the tool shuts out CUPTI.
    Map<String, String> variables =
        Map.of(
            "BENCHLINE_GUARDS",
            "none",
            "BENCHLINE_CUPTI",
            "/dev/null",
            "BENCHLINE_TRACER",
            "",
            "PYTORCH_NO_CUDA_MEMORY_CACHING",
            "1",
            "XLA_PYTHON_CLIENT_ALLOCATOR",
            "platform");
    List<String> words =
        List.of(
            tool.toString(),
            "--tool=memcheck",
            "--report-api-errors=no",
            "--print-limit=1",
            "--log-file=" + log.toString().replace("%", "%%"));
    try {
      Attempt<CallTime> called;
      try (Host host =
          kernels.host(
              launch.withLongerTimeout().with(server -> server.with(variables).under(words)),
              workload.source())) {
        called =
            Attempt.of(
                () -> host.load(workload.source().dataset().entry(), workload.input()).call());
      }
      Optional<StrayAccess> stray =
          Files.exists(log) ? StrayAccess.firstIn(SourceText.read(log)) : Optional.empty();
      if (stray.isEmpty()) {
        called.get();
      }
      return stray;
    } finally {
      Workspace.delete(log);
    }
  }
}
