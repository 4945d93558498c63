package dev.benchline.runner.pair;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Program;
import dev.benchline.core.ShellWords;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.code.MachineCode;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.pair.Probe;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.RunProfiles;
import dev.benchline.core.profile.View;
import dev.benchline.core.result.Attachment;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Once;
import dev.benchline.runner.prepare.DatasetSubject;
import dev.benchline.runner.prepare.Host;
import dev.benchline.runner.prepare.Workload;
import dev.benchline.runner.revision.FileKinds;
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
record DatasetInspector(DatasetSide side, Captures captures) implements SideInspector {
  private static final int PROFILED_CALLS = 7;

  /** After this long, no further call is profiled. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  @Override
  public SideInspector.Setup setup() {
    return orExplain(
        () -> {
          Workload workload = side.workload().get();
          Variant variant = side.source().setup().given();
          CompilerDriver.Identity identity = side.prepared().describeBuild(side.source());
          Map<String, String> compiler = new TreeMap<>(identity.environment());
          compiler.putAll(
              Map.of(
                  "backend",
                  side.source().variant().backend(),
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
              side.source().dataset().entry(),
              sources(workload),
              workload.hash(),
              compiler,
              server);
        });
  }

  private Map<String, List<String>> sources(Workload workload) {
    Program program = side.source().program();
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

  private DatasetSubject subject() {
    return new DatasetSubject(side.prepared(), orExplain(side.workload()::get));
  }

  @Override
  public List<Profile> profiles() {
    return orExplain(
        () -> {
          Workload workload = side.workload().get();
          try (Host host = side.prepared().host(workload.profilingLaunch())) {
            Session session = host.load(side.source().dataset().entry(), workload.input());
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
    return orExplain(() -> captures.of(side, part));
  }

  private <T> T orExplain(Once.Source<T> step) {
    try {
      return step.get();
    } catch (BenchmarkFailure e) {
      throw new BenchlineException((side.isBase() ? "base: " : "new: ") + e.getMessage(), e);
    }
  }
}
