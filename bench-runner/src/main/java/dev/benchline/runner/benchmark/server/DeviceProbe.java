package dev.benchline.runner.benchmark.server;

import com.google.common.collect.ImmutableMap;
import dev.benchline.core.gpu.Counter;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.probe.NsightCompute;
import dev.benchline.runner.probe.Profilers;
import dev.benchline.runner.probe.ProfilingTarget;
import dev.benchline.runner.server.Launch;
import dev.benchline.runner.server.Session;
import java.util.List;
import java.util.Map;

/** Looks at the kernels of one call on an NVIDIA GPU. */
record DeviceProbe(Kernels kernels, Workload workload) {
  /** What {@code --counters} records. */
  private static final ImmutableMap<String, Counter> RECORDED =
      ImmutableMap.of(
          Series.INSTRUCTIONS, Counter.INSTRUCTIONS,
          Series.EXCESS_SECTORS, Counter.EXCESS_SECTORS,
          Series.BANK_CONFLICTS, Counter.EXCESS_WAVEFRONTS,
          Series.LOCAL_ACCESSES, Counter.LOCAL_INSTRUCTIONS);

  /** From the trace, which needs no privilege. Futhark's servers have none. */
  List<KernelLaunch> launches() throws BenchmarkFailure {
    if (isFuthark()) {
      return List.of();
    }
    try (Host host = kernels.host(workload.launch(), workload.source())) {
      Session session = host.load(workload.source().dataset().entry(), workload.input());
      session.call();
      session.call();
      return session.report().launches();
    }
  }

  private boolean isFuthark() {
    return workload.source().program().extension().equals("fut");
  }

  /** Of the named kernels, or of all if there are none. */
  List<KernelLaunch> counters(List<String> names) throws BenchmarkFailure {
    Launch launch = kernels.launchWithLines(workload);
    boolean marksTheCall = !isFuthark();
    return new Profilers(workload.source().setup().files().job())
        .launches(
            names,
            marksTheCall,
            tool -> {
              try (Host host =
                  kernels.host(
                      launch.slower(ProfilingTarget.SLOWER).with(tool), workload.source())) {
                Session session = host.load(workload.source().dataset().entry(), workload.input());
                return marksTheCall ? session.profile() : session.call();
              }
            });
  }

  List<Measurement> count(Measurement timing) throws BenchmarkFailure {
    List<KernelLaunch> launches = counters(List.of());
    if (launches.size() >= NsightCompute.MOST_LAUNCHES) {
      throw new BenchmarkFailure(
          Outcome.Cause.TOOLCHAIN, "a call launches too many kernels to count them all");
    }
    return RECORDED.entrySet().stream()
        .map(
            metric ->
                new Measurement(
                    timing.series().withMetric(metric.getKey()),
                    timing.machine(),
                    Unit.COUNT.noisy(),
                    launches.stream().allMatch(one -> one.has(metric.getValue()))
                        ? new Outcome.Measured(
                            Samples.of(
                                launches.stream()
                                    .mapToDouble(one -> one.get(metric.getValue()))
                                    .sum()))
                        : new Outcome.Skipped("this GPU does not count it"),
                    Map.of()))
        .toList();
  }
}
