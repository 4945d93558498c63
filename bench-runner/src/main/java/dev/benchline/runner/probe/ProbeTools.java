package dev.benchline.runner.probe;

import dev.benchline.core.Diagnosis;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.build.Once;
import java.util.List;

/** What this machine has for looking inside a benchmark, for {@code doctor}. */
public record ProbeTools(JobContext job) {
  public List<Diagnosis> check() {
    return List.of(
        diagnose(
            "perf",
            () -> {
              var unused = Perf.require(job);
              return "samples where the time goes; "
                  + (Counters.hasHardware(job)
                      ? "has hardware counters"
                      : "no hardware counters, so counts are simulated");
            }),
        diagnose(
            "valgrind",
            found(
                "valgrind",
                Callgrind.REMEDY,
                "simulates caches and branches, and stands in for perf")),
        diagnose("binutils", found("addr2line", Symbolizer.REMEDY, "names functions and lines")));
  }

  private static Diagnosis diagnose(String tool, Once.Source<String> purpose) {
    return Attempt.of(() -> new Diagnosis(tool, true, purpose.get()))
        .orElse(failure -> new Diagnosis(tool, false, failure.message()));
  }

  private Once.Source<String> found(String program, String remedy, String purpose) {
    return () -> {
      job.require(program, Variant.PLAIN, remedy);
      return purpose;
    };
  }
}
