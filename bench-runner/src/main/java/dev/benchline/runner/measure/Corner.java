package dev.benchline.runner.measure;

import dev.benchline.core.pair.Matchup;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.Build;
import dev.benchline.runner.build.Once;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.server.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One side of one dataset's matchup. */
record Corner(boolean isBase, Stage stage, Case source) {
  /** A first call this long is not made again just to learn how long a warm one takes. */
  private static final double LONG_CALL_NANOS = 1e9;

  Attempt<Workload> workload() {
    return stage.workload(source);
  }

  /**
   * Runs this side alone, and checks its result.
   *
   * @param results where to leave the result, if anywhere
   * @return the timing or the failure, and then the figures that have no noise
   */
  List<Measurement> check(Workbench bench, @Nullable Path results) {
    return Attempt.of(() -> run(workload().get(), bench, results))
        .orElse(failure -> List.of(stage.timing(source, failure, Map.of())));
  }

  private List<Measurement> run(Workload workload, Workbench bench, @Nullable Path results)
      throws BenchmarkFailure {
    try (Host host = stage.host(workload.launch())) {
      Session session = host.load(source.dataset().entry(), workload.input());
      double nanos = session.call();
      nanos = nanos < LONG_CALL_NANOS ? session.call() : nanos;
      List<Build.Figure> exact =
          session.report().figures().stream().filter(figure -> figure.unit().isExact()).toList();
      Results.check(session, workload, bench);
      if (results != null) {
        session.storeResults(results);
      }
      List<Measurement> measurements = new ArrayList<>();
      measurements.add(
          stage.timing(source, new Outcome.Measured(Samples.of(nanos)), workload.details()));
      measurements.addAll(stage.datasetFigures(source, exact));
      return measurements;
    }
  }

  /** Runs a step of this side in a pair. */
  <T> T blamed(Once.Source<T> step) throws Matchup.SideFailed {
    try {
      return Attempt.of(step).get();
    } catch (BenchmarkFailure e) {
      throw new Matchup.SideFailed(isBase, e.outcome());
    }
  }
}
