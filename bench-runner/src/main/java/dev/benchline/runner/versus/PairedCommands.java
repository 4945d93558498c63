package dev.benchline.runner.versus;

import com.google.common.primitives.Doubles;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.pair.ProbeOnly;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.command.Launcher;
import dev.benchline.runner.process.Exits;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * One command against the base's. If either needs a shell, both get one, so that its start is on
 * both sides.
 */
final class PairedCommands implements PairedBenchmark {
  /**
   * Starting the launcher takes about this long, so shorter commands are run several times by each.
   */
  private static final double NANOS_PER_SIDE = 10e6;

  private static final int MOST_RUNS = 15;

  private final TimedCommand base;
  private final TimedCommand head;
  private final CommandTimer timer;
  private final String machine;
  private final RandomGenerator random = new SplittableRandom();
  private final Set<String> warnings = new LinkedHashSet<>();
  private boolean singleThreaded = true;
  private double slowerNanos;

  PairedCommands(TimedCommand base, TimedCommand head, CommandTimer timer, String machine) {
    this.base = base;
    this.head = head;
    this.timer = timer;
    this.machine = machine;
  }

  @Override
  public Series series() {
    return head.series();
  }

  /** The options of the command that repeats it hold all its commands. */
  @Override
  public List<String> selection() {
    return List.of();
  }

  @Override
  public boolean isCostlyToResume() {
    return !base.setup().isBlank() || !base.cleanup().isBlank();
  }

  @Override
  public Check check() {
    List<Measurement> before = alone(base);
    List<Measurement> after = alone(head);
    return new Check(before, after, false, List.copyOf(warnings));
  }

  private List<Measurement> alone(TimedCommand command) {
    return Attempt.of(
            () -> {
              Launcher.Timing timing = time(command, Launcher.Placement.WATCHED, 1).get(0);
              singleThreaded &= timing.parallelism() == Launcher.Parallelism.SINGLE_THREAD;
              slowerNanos = Math.max(slowerNanos, timing.nanos());
              if (timing.status() != 0) {
                warnings.add(
                    command.name() + " " + Exits.describe(timing.status()) + ", which is ignored");
              }
              return figures(command, timing);
            })
        .orElse(failure -> List.of(measurement(command, failure)));
  }

  @Override
  public PairedSample nextSample() throws SideFailed {
    boolean backToBack = Stream.of(base, head).allMatch(TimedCommand::runsBackToBack);
    int runs =
        backToBack ? (int) Doubles.constrainToRange(NANOS_PER_SIDE / slowerNanos, 1, MOST_RUNS) : 1;
    boolean baseFirst = random.nextBoolean();
    Launcher.Placement placement = Launcher.Placement.forPair(singleThreaded, random);
    List<Launcher.Timing> first = blamed(baseFirst, placement, runs);
    List<Launcher.Timing> second = blamed(!baseFirst, placement, runs);
    List<Launcher.Timing> before = baseFirst ? first : second;
    List<Launcher.Timing> after = baseFirst ? second : first;
    return PairedSample.of(
        new Pair(baseFirst, false, wallTimes(before), wallTimes(after)),
        figures(base, before.get(runs - 1)),
        figures(head, after.get(runs - 1)));
  }

  @Override
  public Optional<SideInspector.Both> inspectors() {
    return ProbeOnly.both(
        timer.probe(base, inShell(), slowerNanos), timer.probe(head, inShell(), slowerNanos));
  }

  private boolean inShell() {
    return base.needsShell() || head.needsShell();
  }

  private List<Launcher.Timing> blamed(boolean isBase, Launcher.Placement placement, int runs)
      throws SideFailed {
    try {
      return time(isBase ? base : head, placement, runs);
    } catch (BenchmarkFailure e) {
      throw new SideFailed(isBase, e.outcome());
    }
  }

  private List<Launcher.Timing> time(TimedCommand command, Launcher.Placement placement, int runs)
      throws BenchmarkFailure {
    return timer.time(command, inShell(), placement, runs);
  }

  private static Samples wallTimes(List<Launcher.Timing> runs) {
    return Samples.of(runs.stream().mapToDouble(Launcher.Timing::nanos).toArray());
  }

  private List<Measurement> figures(TimedCommand command, Launcher.Timing timing) {
    Measurement wall = measurement(command, new Outcome.Measured(Samples.of(timing.nanos())));
    return Stream.concat(Stream.of(wall), timing.usageBeside(wall).stream()).toList();
  }

  private Measurement measurement(TimedCommand command, Outcome outcome) {
    return new Measurement(command.series(), machine, Unit.NANOSECONDS, outcome, Map.of());
  }
}
