import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.math.Quantiles;
import dev.benchline.runner.harness.jmh.SteadyState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Scores the warm-up of JMH's forks on the folder "timeseries" of the repository
 * SEALABQualityGroup/icpe-data-challenge-jmh. A fork's right figure is the median of its last 1,000
 * iterations. The rule was tuned on every second project, so only the others are scored.
 *
 * <p>Usage: {@code java -cp 'bench-cli/target/benchline/lib/*' JmhWarmUp.java FOLDER}
 */
final class JmhWarmUp {
  private static final double ITERATION_NANOS = 100e6;
  private static final int MEASURED = 5;
  private static final int SIDES = 2;

  private record Scored(int warmUps, double error, boolean isSteady) {}

  public static void main(String[] arguments) throws IOException {
    List<Path> files;
    try (Stream<Path> listed = Files.list(Path.of(arguments[0]))) {
      files = listed.sorted().toList();
    }
    List<String> projects = files.stream().map(JmhWarmUp::project).distinct().sorted().toList();
    Map<String, List<Scored>> scores = new LinkedHashMap<>();
    for (Path file : files) {
      if (projects.indexOf(project(file)) % 2 == 1) {
        score(new ObjectMapper().readValue(file.toFile(), double[][].class), scores);
      }
    }
    System.out.println("| Warm-up | Forks | Median | Mean | Within 5% | Within 10% | Never steady |");
    System.out.println("|---|---|---|---|---|---|---|");
    scores.forEach(JmhWarmUp::print);
  }

  private static String project(Path file) {
    return file.getFileName().toString().replaceFirst("#.*", "");
  }

  /** The first fork of each side shows what the others need. */
  private static void score(double[][] forks, Map<String, List<Scored>> scores) {
    int needed = 0;
    for (int i = 0; i < SIDES; i++) {
      SteadyState first = SteadyState.ofFirstFork();
      replay(forks[i], first);
      needed = Math.max(needed, first.iterationsNeeded());
    }
    for (double[] fork : Arrays.copyOfRange(forks, SIDES, forks.length)) {
      SteadyState rule = SteadyState.after(needed);
      int warmUps = replay(fork, rule);
      add(scores, "Benchline's rule", fork, warmUps, rule.isSteady());
      for (int fixed : List.of(10, 20, 50, 500)) {
        add(scores, "always " + fixed / 10 + " s", fork, fixed, true);
      }
    }
  }

  private static int replay(double[] fork, SteadyState rule) {
    int count = 0;
    while (!rule.isOver()) {
      rule.add(new SteadyState.Iteration(fork[count++], ITERATION_NANOS, 0, 0));
    }
    return count;
  }

  private static void add(
      Map<String, List<Scored>> scores, String name, double[] fork, int warmUps, boolean isSteady) {
    double figure = median(Arrays.stream(fork, warmUps, warmUps + MEASURED));
    double right = median(Arrays.stream(fork, fork.length - 1000, fork.length));
    scores
        .computeIfAbsent(name, unused -> new ArrayList<>())
        .add(new Scored(warmUps, Math.abs(figure / right - 1), isSteady));
  }

  private static double median(DoubleStream values) {
    return Quantiles.median().compute(values.toArray());
  }

  private static void print(String name, List<Scored> forks) {
    double percent = 100.0 / forks.size();
    System.out.printf(
        "| %s | %d | %.1f s | %.1f s | %.0f%% | %.0f%% | %.1f%% |%n",
        name,
        forks.size(),
        median(forks.stream().mapToDouble(Scored::warmUps)) / 10,
        forks.stream().mapToDouble(Scored::warmUps).average().orElseThrow() / 10,
        percent * forks.stream().filter(fork -> fork.error < 0.05).count(),
        percent * forks.stream().filter(fork -> fork.error < 0.1).count(),
        percent * forks.stream().filter(fork -> !fork.isSteady).count());
  }
}
