package dev.benchline.runner.probe;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.suite.SourceText;
import dev.benchline.core.tool.nvidia.NcuPages;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.CudaToolkit;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.exec.Excerpt;
import dev.benchline.runner.profiler.Profiler;
import io.opentelemetry.proto.profiles.v1experimental.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import jdk.jfr.Recording;

/** NVIDIA's {@code ncu}. It replays each kernel until it has read all the GPU's counters. */
public record NsightCompute(List<String> kernels, boolean isMarked) implements Profiler {
  private static final String INSTALL =
      "Install Nsight Compute (micromamba install -c conda-forge nsight-compute), and put ncu on PATH";
  private static final String REPORT = "kernels.ncu-rep";

  /** A loop may launch one kernel thousands of times. */
  public static final int MOST_LAUNCHES = 24;

  /** The options that export each page. */
  private static final ImmutableMap<String, List<String>> PAGES =
      ImmutableMap.of(
          "raw", List.of("--page", "raw", "--print-units", "base"),
          "source", List.of("--page", "source", "--print-source", "cuda,sass"));

  public NsightCompute() {
    this(List.of(), false);
  }

  @Override
  public Kind kind() {
    return Kind.DEVICE;
  }

  @Override
  public String check(Tools tools) throws BenchmarkFailure {
    tools.ask(Command.of(List.of(ncu(tools), "--version"), Map.of()));
    return "reads the counters of an NVIDIA GPU";
  }

  private static String ncu(Tools tools) throws BenchmarkFailure {
    return CudaToolkit.program("ncu", Variant.PLAIN, tools)
        .orElseThrow(
            () -> new BenchmarkFailure(Outcome.Cause.TOOLCHAIN, "ncu was not found. " + INSTALL))
        .toString();
  }

  @Override
  public Profiler forKernels(List<String> names, boolean serverMarksTheCall) {
    return new NsightCompute(names, serverMarksTheCall);
  }

  /** By default ncu locks the clocks, and one that is killed leaves them so. */
  @Override
  public UnaryOperator<Command> wrap(Recording recording) throws BenchmarkFailure {
    List<String> words =
        Lists.newArrayList(
            ncu(recording.tools()),
            "--clock-control",
            "none",
            "--set",
            "full",
            "--import-source",
            "yes",
            "--profile-from-start",
            isMarked ? "off" : "on",
            "--launch-count",
            Integer.toString(MOST_LAUNCHES),
            "--log-file",
            escaped(recording.folder().resolve("log")),
            "--force-overwrite",
            "--export",
            escaped(recording.folder().resolve(REPORT)));
    if (!kernels.isEmpty()) {
      words.addAll(
          List.of(
              "--kernel-name",
              kernels.stream().map(NsightCompute::pattern).collect(joining("|", "regex:", ""))));
    }
    return server -> server.with(Map.of("BENCHLINE_PROFILER_MARKS", "1")).under(words);
  }

  private static String escaped(Path file) {
    return file.toString().replace("%", "%%");
  }

  /** A backend may name a kernel with other punctuation than its symbol has. */
  private static String pattern(String kernel) {
    return KernelLaunch.functionOf(kernel).replaceAll("[^A-Za-z0-9_]+", ".*");
  }

  @Override
  public List<Sample> collect(Recording recording) {
    return List.of();
  }

  @Override
  public List<KernelLaunch> launches(Recording recording) throws BenchmarkFailure {
    Path log = recording.folder().resolve("log");
    String said = Files.exists(log) ? SourceText.read(log) : "";
    if (said.contains("ERR_NVGPUCTRPERM")) {
      throw new BenchmarkFailure(
          Outcome.Cause.TOOLCHAIN,
          "the driver refuses them. Load it with NVreg_RestrictProfilingToAdminUsers=0, or give a container CAP_SYS_ADMIN");
    } else if (!Files.exists(recording.folder().resolve(REPORT))) {
      throw new BenchmarkFailure(
          Outcome.Cause.TOOLCHAIN,
          "ncu profiled no kernel. "
              + said.lines()
                  .filter(line -> line.startsWith("==ERROR=="))
                  .findFirst()
                  .orElse("Is another profiler running?"));
    }
    return read(recording.folder().resolve(REPORT), recording.folder(), recording.tools());
  }

  /** Exports a report's pages into an empty folder, and reads them. That needs no GPU. */
  public static List<KernelLaunch> read(Path report, Path folder, Tools tools)
      throws BenchmarkFailure {
    Path pages = folder.resolve("pages");
    try {
      Files.createDirectories(pages);
    } catch (IOException e) {
      throw BenchlineException.about(pages, e);
    }
    for (Map.Entry<String, List<String>> page : PAGES.entrySet()) {
      Command export =
          Command.of(
                  List.of(
                      ncu(tools),
                      "--import",
                      report.toString(),
                      "--csv",
                      "--log-file",
                      escaped(pages.resolve(page.getKey() + ".csv"))),
                  Map.of("LC_ALL", "C"))
              .then(page.getValue());
      Attempt<String> exported = Attempt.of(() -> tools.ask(export));
      // A report may have no source.
      if (page.getKey().equals("raw") && exported.failure() != null) {
        Path log = pages.resolve("raw.csv");
        throw new BenchmarkFailure(
            Outcome.Cause.DATA,
            "ncu cannot read "
                + report
                + ": "
                + (Files.exists(log) ? Excerpt.of(log) : exported.failure().getMessage()));
      }
    }
    return NcuPages.launches(new InputFile(pages));
  }
}
