package dev.benchline.compare.change;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Ints;
import dev.benchline.compare.history.RunSummary;
import dev.benchline.compare.history.Stop;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.core.store.Ruling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The steps of a main line, grouped by the revisions that they share, with what people said of
 * them.
 */
public final class Changes {
  /** A noisy step's place is uncertain, and may move by this many stops as more runs arrive. */
  private static final int SLACK = 2;

  private final List<Stop> stops;
  private final List<Step> steps;
  private final Map<Step, String> notes = new HashMap<>();

  /**
   * Steps that one revision may explain, or drifts that overlap.
   *
   * @param from the last stop that all have at the old level
   * @param to the first that all have at the new one
   * @param steps worst first
   */
  public record Group(int from, int to, List<Step> steps) {
    public Group {
      steps = steps.stream().sorted(comparingDouble(Step::worsening).reversed()).toList();
    }

    public boolean isDrift() {
      return steps.stream().anyMatch(Step::isDrift);
    }
  }

  /** {@code rulings} are oldest first. */
  public Changes(List<Stop> stops, List<Step> steps, List<Ruling> rulings) {
    this.stops = List.copyOf(stops);
    this.steps = List.copyOf(steps);
    Map<String, Integer> positions =
        IntStream.range(0, stops.size())
            .boxed()
            .collect(toMap(stop -> stops.get(stop).revision(), stop -> stop));
    ListMultimap<String, Step> bySeries = Multimaps.index(steps, step -> step.key().id());
    for (Ruling ruling : rulings) {
      Integer at = positions.get(ruling.revision());
      for (String series : at == null ? List.<String>of() : ruling.subjects()) {
        nearest(bySeries.get(series), requireNonNull(at))
            .ifPresent(
                step -> {
                  if (ruling.kind().equals(Ruling.ACCEPT)) {
                    notes.put(step, ruling.note());
                  } else if (ruling.kind().equals(Ruling.REOPEN)) {
                    notes.remove(step);
                  }
                });
      }
    }
  }

  private static Optional<Step> nearest(List<Step> ofOneSeries, int stop) {
    return ofOneSeries.stream()
        .filter(
            step ->
                distance(step, stop)
                    <= (step.key().unit().isExact()
                        ? 0
                        : SLACK + (step.isDrift() ? (step.to() - step.from()) / 8 : 0)))
        .min(comparingInt(step -> distance(step, stop)));
  }

  /** A ruling on a drift is kept at its end. */
  private static int distance(Step step, int stop) {
    return Ints.max((step.isDrift() ? step.to() : step.from() + 1) - stop, stop - step.to(), 0);
  }

  public List<Stop> stops() {
    return stops;
  }

  public List<Step> steps() {
    return steps;
  }

  /** What it was accepted with; empty if it is open. */
  public Optional<String> note(Step step) {
    return Optional.ofNullable(notes.get(step));
  }

  /** What else changed with a step, and may be its cause. */
  public List<String> circumstances(Step step) {
    List<String> found = new ArrayList<>(step.edited() ? List.of(Comparer.EDITED) : List.of());
    Map<String, Function<RunSummary, String>> facts =
        ImmutableMap.of(
            "the compiler changed",
            RunSummary::compilers,
            "the operating system changed",
            RunSummary::os);
    facts.forEach(
        (words, fact) -> {
          if (!facts(step, step.from(), fact).equals(facts(step, step.to(), fact))) {
            found.add(words);
          }
        });
    found.addAll(step.changedVariables());
    return found;
  }

  private Set<String> facts(Step step, int stop, Function<RunSummary, String> fact) {
    // A device adds to the name of its host.
    return stops.get(stop).runs().stream()
        .filter(run -> step.key().machine().startsWith(run.machine()))
        .map(fact)
        .collect(toSet());
  }

  /** The steps whose range holds a revision. */
  public List<Step> at(String revision) {
    return steps.stream()
        .filter(
            step ->
                stops.subList(step.from() + 1, step.to() + 1).stream()
                    .anyMatch(stop -> stop.revision().equals(revision)))
        .toList();
  }

  /**
   * Newest first. Every step of a group has the group's range within its own, and every drift has
   * its own within the group's.
   */
  public List<Group> groups(Predicate<Step> wanted) {
    return Stream.concat(
            grouped(wanted.and(step -> !step.isDrift())).stream(),
            grouped(wanted.and(Step::isDrift)).stream())
        .sorted(comparingInt(Group::to).reversed())
        .toList();
  }

  private List<Group> grouped(Predicate<Step> wanted) {
    List<Group> groups = new ArrayList<>();
    List<Step> current = new ArrayList<>();
    for (Step step : steps.stream().filter(wanted).sorted(comparingInt(Step::from)).toList()) {
      if (!current.isEmpty() && current.stream().anyMatch(other -> other.to() <= step.from())) {
        groups.add(group(current));
        current.clear();
      }
      current.add(step);
    }
    if (!current.isEmpty()) {
      groups.add(group(current));
    }
    return groups;
  }

  private static Group group(List<Step> steps) {
    IntSummaryStatistics ends = steps.stream().mapToInt(Step::to).summaryStatistics();
    return steps.get(0).isDrift()
        ? new Group(steps.get(0).from(), ends.getMax(), steps)
        : new Group(steps.get(steps.size() - 1).from(), ends.getMin(), steps);
  }
}
