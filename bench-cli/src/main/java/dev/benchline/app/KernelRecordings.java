package dev.benchline.app;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.store.Store;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.tool.nvidia.NcuPages;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.probe.NsightCompute;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what Nsight Compute has recorded, each recording once. */
final class KernelRecordings {
  private static final String FORMAT = "ncu";

  private final Services services;
  private final Map<String, Optional<List<KernelLaunch>>> read = new HashMap<>();

  KernelRecordings(Services services) {
    this.services = services;
  }

  /** Empty if the name is of something else. */
  Optional<List<KernelLaunch>> find(String name) {
    String format = services.settings.inputFormat;
    return format != null && !format.equals(FORMAT)
        ? Optional.empty()
        : read.computeIfAbsent(name, unused -> read(services.environment.locate(name)));
  }

  private Optional<List<KernelLaunch>> read(Path path) {
    if (!Files.isDirectory(path) && !Files.isRegularFile(path)) {
      return Optional.empty();
    } else if (new NcuPages().recognises(new InputFile(path))) {
      return Optional.of(NcuPages.launches(new InputFile(path)));
    }
    List<Path> reports =
        (Files.isDirectory(path) ? InputPaths.namesIn(path).map(path::resolve) : Stream.of(path))
            .filter(file -> file.toString().toLowerCase(Locale.ROOT).matches(".*\\.ncu-repz?"))
            .toList();
    return reports.isEmpty()
        ? Optional.empty()
        : Optional.of(reports.stream().flatMap(report -> exported(report).stream()).toList());
  }

  /** In a store of its own, since looking at a file should leave nothing behind. */
  private List<KernelLaunch> exported(Path report) {
    try {
      Path folder = Files.createTempDirectory("benchline-");
      try (JobContext job =
          new JobContext(new Store(folder), services.settings.progress, services.environment)) {
        return NsightCompute.read(report, folder, job);
      } finally {
        Workspace.delete(folder);
      }
    } catch (BenchmarkFailure e) {
      throw new BenchlineException(report + ": " + e.getMessage(), e);
    } catch (IOException e) {
      throw BenchlineException.about(report, e);
    }
  }
}
