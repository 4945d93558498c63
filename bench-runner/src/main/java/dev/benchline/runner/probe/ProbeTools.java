package dev.benchline.runner.probe;

import dev.benchline.core.Diagnosis;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.build.Once;
import java.util.List;
import java.util.stream.Stream;

/** What this machine has for looking inside a benchmark, for {@code doctor}. */
public record ProbeTools(JobContext job) {
  public List<Diagnosis> check() {
    Profilers profilers = new Profilers(job);
    return Stream.concat(
            profilers.all().keySet().stream()
                .map(name -> diagnose(name, () -> profilers.check(name))),
            Stream.of(diagnose("binutils", this::checkBinutils)))
        .toList();
  }

  private static Diagnosis diagnose(String tool, Once.Source<String> purpose) {
    return Attempt.of(() -> new Diagnosis(tool, true, purpose.get()))
        .orElse(failure -> new Diagnosis(tool, false, failure.message()));
  }

  private String checkBinutils() throws BenchmarkFailure {
    job.require("addr2line", Variant.PLAIN, Binutils.REMEDY);
    return "names functions and lines";
  }
}
