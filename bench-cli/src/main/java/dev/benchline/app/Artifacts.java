package dev.benchline.app;

import com.google.common.collect.Lists;
import dev.benchline.compare.explain.Explanation;
import dev.benchline.compare.explain.GpuEvidence;
import dev.benchline.compare.gpu.KernelChange;
import dev.benchline.compare.graph.GroupTimes;
import dev.benchline.compare.history.RunFinder;
import dev.benchline.compare.profile.ProfileFinder;
import dev.benchline.core.Glob;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.GraphFiles;
import dev.benchline.core.pass.IrDump;
import dev.benchline.core.pass.IrDumps;
import dev.benchline.core.pass.PassLog;
import dev.benchline.core.pass.PassLogs;
import dev.benchline.core.profile.Capture;
import dev.benchline.core.profile.ProfileFiles;
import dev.benchline.core.profile.RunProfiles;
import dev.benchline.core.profile.View;
import dev.benchline.report.graph.Pictures;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what profilers and compilers wrote, in Benchline's formats and those of the plug-ins. */
public final class Artifacts {
  private final Services services;
  private final KernelRecordings recordings;

  Artifacts(Services services) {
    this.services = services;
    this.recordings = new KernelRecordings(services);
  }

  /**
   * The timings of a log, a capture, a folder or a wildcard. {@code sum} adds them up, as the files
   * of one build.
   */
  public List<PassLog> passLogs(String typed, boolean sum) {
    List<PassLog> logs =
        services
            .get(PassLogs.class)
            .read(services.environment.locate(typed).toString(), services.settings.inputFormat);
    return sum ? List.of(PassLog.sum(logs)) : logs;
  }

  /** The IR after each pass. {@code function} is a pattern, or null for all. */
  public IrDump dump(Path path, @Nullable String function) {
    IrDump dump =
        services
            .get(IrDumps.class)
            .read(services.environment.locate(path), services.settings.inputFormat);
    return function == null ? dump : dump.only(new Glob(function));
  }

  public Graph graph(Path path) {
    return services
        .get(GraphFiles.class)
        .read(services.environment.locate(path), services.settings.inputFormat);
  }

  /**
   * Pictures of a graph, whose groups are coloured by their kernels' time in a profile or a run.
   */
  public Pictures pictures(Graph graph, String profile) {
    Capture capture =
        finder(null)
            .find(
                List.of(profile),
                Set.of(View.DEVICE),
                benchmark -> true,
                services.settings.progress)
            .get(0);
    Map<String, Double> nanos =
        GroupTimes.of(graph, capture.rank(capture.ranks().firstKey()).profile());
    if (nanos.isEmpty()) {
      services.settings.warnings.accept(
          profile + " has no kernel that is named like a group; is it a profile of this build?");
    }
    return new Pictures(graph, nanos);
  }

  /**
   * A capture for each name, which is a profiler's output, or the file, revision or id of a
   * profiled run.
   *
   * @param benchmark a pattern for the benchmarks to keep of a run
   */
  public List<Capture> profiles(List<String> names, Set<View> views, String benchmark) {
    List<String> recorded =
        names.stream().filter(name -> recordings.find(name).isPresent()).toList();
    List<List<KernelLaunch>> launches =
        Lists.transform(recorded, name -> recordings.find(name).orElseThrow());
    Iterator<List<KernelLaunch>> counted =
        (launches.size() == 2
                ? KernelChange.namedAlike(launches.get(0), launches.get(1))
                : launches)
            .iterator();
    Iterator<Capture> others =
        finder(services.settings.inputFormat)
            .find(
                names.stream().filter(name -> !recorded.contains(name)).toList(),
                views,
                label ->
                    new Glob(benchmark).matches(label) || new Glob(benchmark + " *").matches(label),
                services.settings.progress)
            .iterator();
    return names.stream()
        .map(
            name ->
                recorded.contains(name)
                    ? Capture.of(
                        services.environment.locate(name).toString(),
                        KernelLaunch.profileOf(counted.next()))
                    : others.next())
        .toList();
  }

  /** Why a kernel is slower. Empty unless both names are of Nsight Compute's recordings. */
  public Optional<Explanation> kernelCauses(String base, String head) {
    return recordings
        .find(base)
        .flatMap(
            before ->
                recordings
                    .find(head)
                    .map(
                        after ->
                            KernelChange.between(before, after)
                                .map(GpuEvidence::of)
                                .orElse(Explanation.NONE)));
  }

  /** The profiles that a run holds. */
  public RunProfiles profilesOfRun(String name) {
    return finder(services.settings.inputFormat).run(name);
  }

  private ProfileFinder finder(@Nullable String format) {
    ProfileFiles files = services.get(ProfileFiles.class);
    return new ProfileFinder(
        format == null ? files : files.as(format),
        name ->
            new RunProfiles(
                new RunFinder(services.inputs(null), services.history(), services.repository())
                    .find(name, services.project().machineName())
                    .run(),
                services.store()::attachment),
        services.environment);
  }
}
