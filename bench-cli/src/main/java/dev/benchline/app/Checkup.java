package dev.benchline.app;

import dev.benchline.compare.ab.NoiseSurvey;
import dev.benchline.compare.crosscheck.CrossCheck;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Diagnosis;
import dev.benchline.report.Report;
import dev.benchline.report.view.CrossCheckView;
import dev.benchline.report.view.DoctorView;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.doctor.BothRuns;
import dev.benchline.runner.doctor.Doctor;
import dev.benchline.runner.measure.Suite;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What the doctor found. {@code healthy} is false if a server broke the protocol, or if something
 * failed in a cross-check.
 */
public record Checkup(Report report, boolean healthy) {
  static Checkup ofMachine(Services services) {
    Doctor doctor = new Doctor(services.runner());
    List<Diagnosis> backends = doctor.backends();
    List<NoiseSurvey> noise = List.of();
    List<String> warnings = List.of();
    try {
      noise = doctor.withEqualSides(NoiseSurvey::of);
    } catch (BenchlineException e) {
      warnings = List.of("the noise could not be measured: " + e.getMessage());
    }
    return new Checkup(
        DoctorView.ofMachine(
            services.project().machineName(),
            backends,
            doctor.profilers(),
            doctor.isolation(services.project().root()),
            doctor.peaks(
                backends,
                suite ->
                    services.project().chosenMachineName().map(suite::machineName).orElse(suite)),
            noise,
            warnings),
        true);
  }

  static Checkup ofHarnesses(Services services, RunRequest request) {
    BothRuns runs =
        BothRuns.of(services.runner(), services.suite(request, request.paths), request.choice());
    CrossCheck check = CrossCheck.of(runs.benchline(), runs.own());
    return new Checkup(CrossCheckView.of(check), !check.hasFailure());
  }

  static Checkup ofServers(
      Services services, List<String> paths, String backend, Duration timeout) {
    Suite suite = new Suite(paths).root(services.project().root()).timeout(timeout);
    services.config().references().forEach(suite::reference);
    Map<String, List<Diagnosis>> findings =
        new Doctor(services.runner()).servers(suite, Variant.PLAIN.withBackend(backend));
    return new Checkup(
        DoctorView.ofServers(findings),
        findings.values().stream().flatMap(List::stream).allMatch(Diagnosis::ok));
  }
}
