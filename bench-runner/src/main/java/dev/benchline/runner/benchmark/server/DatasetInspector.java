package dev.benchline.runner.benchmark.server;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Program;
import dev.benchline.core.ShellWords;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.code.MachineCode;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.core.pair.Probe;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.RunProfiles;
import dev.benchline.core.profile.View;
import dev.benchline.core.result.Attachment;
import dev.benchline.core.result.Measurement;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.FileKinds;
import dev.benchline.runner.build.Once;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.server.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Examines one side of a dataset. */
record DatasetInspector(Kernels kernels, Case source, String side) implements SideInspector {
  private static final int PROFILED_CALLS = 7;

  /** After this long, no further call is profiled. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  @Override
  public SideInspector.Setup setup() {
    return orExplain(
        () -> {
          Workload workload = kernels.workload(source);
          Variant variant = source.setup().given();
          CompilerDriver.Identity identity = kernels.describeBuild(source);
          Map<String, String> compiler = new TreeMap<>(identity.environment());
          compiler.putAll(
              Map.of(
                  "backend",
                  source.variant().backend(),
                  SideInspector.Setup.VERSION,
                  identity.version(),
                  SideInspector.Setup.HASH,
                  identity.hash(),
                  SideInspector.Setup.FLAGS,
                  ShellWords.join(identity.flags())));
          Map<String, String> server =
              new TreeMap<>(
                  Maps.filterKeys(variant.environment(), name -> !compiler.containsKey(name)));
          server.put("server options", ShellWords.join(variant.serverOptions()));
          List<String> words = workload.launch().command().words();
          int tuning = words.lastIndexOf("--tuning") + 1;
          if (tuning > 0 && tuning < words.size()) {
            server.put(
                "tuning",
                String.join(" ", TextLines.all(new InputFile(Path.of(words.get(tuning))))));
          }
          return new SideInspector.Setup(
              source.dataset().entry(), sources(workload), workload.hash(), compiler, server);
        });
  }

  private Map<String, List<String>> sources(Workload workload) {
    Program program = source.program();
    Map<String, List<String>> sources = new TreeMap<>();
    for (Path file : Sets.union(Set.of(program.file()), workload.build().sources())) {
      if ((file.startsWith(program.root()) || file.startsWith(program.folder()))
          && (file.equals(program.file()) || FileKinds.isCode(file))) {
        sources.put(program.root().relativize(file).toString(), TextLines.all(new InputFile(file)));
      }
    }
    return sources;
  }

  @Override
  public Optional<Probe> probe() {
    return subject().probe();
  }

  @Override
  public Optional<MachineCode> executable() {
    return orExplain(subject()::code);
  }

  @Override
  public List<Measurement> count(Measurement timing) {
    return kernels.usesCuda(source)
        ? orExplain(() -> device().count(timing))
        : SideInspector.super.count(timing);
  }

  @Override
  public boolean isOnDevice() {
    return kernels.isOnDevice(source);
  }

  @Override
  public List<KernelLaunch> launches() {
    return kernels.usesCuda(source) ? orExplain(() -> device().launches()) : List.of();
  }

  @Override
  public List<KernelLaunch> counters(List<String> names) {
    return kernels.usesCuda(source) ? orExplain(() -> device().counters(names)) : List.of();
  }

  private DeviceProbe device() throws BenchmarkFailure {
    return new DeviceProbe(kernels, kernels.workload(source));
  }

  private DatasetTarget subject() {
    return new DatasetTarget(kernels, orExplain(() -> kernels.workload(source)));
  }

  @Override
  public List<Profile> profiles() {
    return orExplain(
        () -> {
          Workload workload = kernels.workload(source);
          try (Host host = kernels.host(workload.profilingLaunch(), source)) {
            Session session = host.load(source.dataset().entry(), workload.input());
            List<Profile> profiles = new ArrayList<>();
            Stopwatch watch = Stopwatch.createStarted();
            for (int call = 0;
                call < PROFILED_CALLS
                    && watch.elapsed().compareTo(PATIENCE) < 0
                    && !session.isShortOfTime();
                call++) {
              Optional<Profile> profile =
                  session
                      .profile()
                      .json()
                      .map(Attachment::of)
                      .map(RunProfiles::read)
                      .filter(one -> !one.operations(View.DEVICE).isEmpty());
              if (profile.isEmpty()) {
                break;
              }
              profiles.add(profile.get());
            }
            return profiles;
          }
        });
  }

  @Override
  public Optional<CompilerCapture> capture(CompilerCapture.Part part) {
    return orExplain(() -> kernels.captures().of(source, part));
  }

  private <T> T orExplain(Once.Source<T> step) {
    try {
      return step.get();
    } catch (BenchmarkFailure e) {
      throw new BenchlineException(side + ": " + e.getMessage(), e);
    }
  }
}
