package dev.benchline.runner.pair;

import com.google.common.collect.Sets;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.pair.ProbeOnly;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.runner.command.Executable;
import dev.benchline.runner.command.Launcher;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Alternates the processes of an external command. One process gives all of its timings, so they
 * share their pairs: each reads from the start, and a new pair is run only for the one furthest on.
 */
final class ProcessPairs {
  private static final String IGNORED_FLAGS =
      "the build ignored the flags or the compiler: both sides came out as the same code. Make it read CFLAGS, CXXFLAGS and CC";

  private final Executable base;
  private final Executable head;
  private final RandomGenerator random;

  private final List<Round> rounds = new ArrayList<>();
  private boolean identical;

  /** What each side's process gave, by dataset, its main timing first. */
  private record Round(
      boolean baseFirst,
      Map<String, List<Measurement>> base,
      Map<String, List<Measurement>> head) {}

  ProcessPairs(Executable base, Executable head, RandomGenerator random) {
    this.base = base;
    this.head = head;
    this.random = random;
  }

  /** Runs each side once, which warms it up and tells what it measures. */
  List<PairedBenchmark> benchmarks() {
    Round first = firstRound();
    rounds.add(first);
    boolean headFailedWhole = first.head.containsKey("");
    return Sets.union(first.head.keySet(), headFailedWhole ? Set.of() : first.base.keySet())
        .stream()
        .filter(dataset -> !dataset.isEmpty() || headFailedWhole)
        .<PairedBenchmark>map(Timing::new)
        .toList();
  }

  private Round firstRound() {
    Map<String, List<Measurement>> after = new LinkedHashMap<>();
    Runnable sampleHead = () -> after.putAll(byDataset(head.sample(Launcher.Placement.WATCHED)));
    head.differenceFrom(base)
        .ifPresentOrElse(difference -> identical = difference.isUnseenBy(sampleHead), sampleHead);
    return new Round(false, byDataset(base.sample(Launcher.Placement.WATCHED)), after);
  }

  private Round round(int index) {
    if (index == rounds.size()) {
      boolean baseFirst = random.nextBoolean();
      Launcher.Placement placement =
          Launcher.Placement.forPair(base.isSingleThreaded() && head.isSingleThreaded(), random);
      Map<String, List<Measurement>> first = byDataset((baseFirst ? base : head).sample(placement));
      Map<String, List<Measurement>> second =
          byDataset((baseFirst ? head : base).sample(placement));
      rounds.add(new Round(baseFirst, baseFirst ? first : second, baseFirst ? second : first));
    }
    return rounds.get(index);
  }

  private static Map<String, List<Measurement>> byDataset(List<Measurement> process) {
    Map<String, List<Measurement>> datasets = new LinkedHashMap<>();
    process.stream()
        .filter(one -> one.series().isTime())
        .forEach(
            timing -> datasets.put(timing.series().dataset(), new ArrayList<>(List.of(timing))));
    process.stream()
        .filter(one -> !one.series().isTime())
        .forEach(
            figure ->
                datasets.getOrDefault(figure.series().dataset(), new ArrayList<>()).add(figure));
    return datasets;
  }

  /** A process that failed whole has one result, with no dataset, which stands for all. */
  private static List<Measurement> of(Map<String, List<Measurement>> side, String dataset) {
    return side.getOrDefault(dataset, side.getOrDefault("", List.of()));
  }

  private final class Timing implements PairedBenchmark {
    private final String dataset;
    private int next = 1;

    Timing(String dataset) {
      this.dataset = dataset;
    }

    @Override
    public Series series() {
      return of(round(0).head.containsKey(dataset) ? round(0).head : round(0).base, dataset)
          .get(0)
          .series();
    }

    @Override
    public List<String> selection() {
      return dataset.isEmpty()
          ? head.selection()
          : Stream.concat(head.selection().stream(), Stream.of("--dataset", dataset)).toList();
    }

    @Override
    public boolean averagesLoop() {
      return head.timesItself();
    }

    @Override
    public Check check() {
      List<Measurement> before = of(round(0).base, dataset);
      Optional<Outcome.Failed> failure = before.stream().findFirst().flatMap(Measurement::failure);
      if (failure.isPresent() && base.build().isNew()) {

        return new Check(
            List.of(),
            of(round(0).head, dataset).stream()
                .map(one -> one.asNewToBase(failure.get().cause()))
                .toList(),
            false,
            List.of());
      }
      return new Check(
          before,
          of(round(0).head, dataset),
          identical,
          head.build().ignoredItsFlagsBeside(base.build()) ? List.of(IGNORED_FLAGS) : List.of());
    }

    @Override
    public Optional<SideInspector.Both> inspectors() {
      return base.probe()
          .flatMap(before -> head.probe().flatMap(after -> ProbeOnly.both(before, after)));
    }

    @Override
    public double timedOutNanos() {
      return dataset.isEmpty() ? (double) head.timeout().toNanos() : Double.NaN;
    }

    @Override
    public PairedSample nextSample() throws SideFailed {
      Round round = round(next++);
      return PairedSample.of(
          new Pair(round.baseFirst, false, sample(true, round.base), sample(false, round.head)),
          of(round.base, dataset),
          of(round.head, dataset));
    }

    private Samples sample(boolean isBase, Map<String, List<Measurement>> side) throws SideFailed {
      Optional<Measurement> timing = of(side, dataset).stream().findFirst();
      Outcome.Failed absent =
          new Outcome.Failed(Outcome.Cause.ERROR, "a later process gave no such timing");
      return timing
          .flatMap(Measurement::samples)
          .orElseThrow(
              () -> new SideFailed(isBase, timing.flatMap(Measurement::failure).orElse(absent)));
    }
  }
}
