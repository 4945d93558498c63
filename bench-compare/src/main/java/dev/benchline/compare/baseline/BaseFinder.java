package dev.benchline.compare.baseline;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.RunSummary;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a run with history. From the merge base with the target branch it walks first parents,
 * for each series apart, to the nearest result on the same machine.
 */
public final class BaseFinder {
  public static final int DEFAULT_DEPTH = 10;

  /** The label of the base side where history has none. */
  public static final String NO_BASE = "no base";

  private final History history;
  private final @Nullable Repository repository;
  private final Thresholds thresholds;
  private final Map<String, String> renames;

  /** Without a {@code repository}, revisions are in the order of their first runs. */
  public BaseFinder(
      History history,
      @Nullable Repository repository,
      Thresholds thresholds,
      Map<String, String> renames) {
    this.history = history;
    this.repository = repository;
    this.thresholds = thresholds;
    this.renames = Map.copyOf(renames);
  }

  /**
   * The base side has the facts of the nearest revision that was used.
   *
   * @param head its machine must be named; a revision that it lacks counts as later than any other
   * @param branch the target; empty for the default branch
   * @param depth how many revisions to try, the first included
   */
  public Comparisons compare(Side head, String branch, int depth) {
    Run run = head.run();
    List<RunSummary> recorded = history.catalogue();
    Ancestry ancestry = Ancestry.of(run, recorded, repository, branch, depth);
    Bases bases = new Bases(history, ancestry, run, depth, renames);
    if (bases.isEmpty()) {
      return notCompared(head, recorded, ancestry, depth);
    }

    Comparisons plain = new Comparer(thresholds, renames).compare(bases.side(), head);
    RangeRule rule = new RangeRule(repeats(run, recorded));
    List<Comparison> rows =
        plain.rows().stream()
            .map(
                row ->
                    row.base() == null
                        ? row
                        : bases
                            .range(row.base())
                            .map(range -> rule.apply(row, range))
                            .orElse(row)
                            .withCaveats(bases.caveats(row.base())))
            .toList();
    return new Comparisons(
        plain.base(),
        head,
        rows,
        plain.incomplete(),
        Stream.concat(plain.warnings().stream(), ancestry.warnings().stream()).toList());
  }

  /** The latest other runs of the same revision on the same machine. */
  private List<Run> repeats(Run head, List<RunSummary> recorded) {
    Revision revision = head.revision();
    return revision.dirty() || revision.id().isEmpty()
        ? List.of()
        : history.loadReadable(
            Lists.reverse(recorded).stream()
                .filter(
                    run ->
                        run.revision().id().equals(revision.id())
                            && !run.revision().dirty()
                            && run.machine().equals(head.machine().name()))
                .limit(20)
                .toList());
  }

  private Comparisons notCompared(
      Side head, List<RunSummary> recorded, Ancestry ancestry, int depth) {
    String machine = head.run().machine().name();
    Set<String> machines =
        recorded.stream().map(RunSummary::machine).collect(toCollection(TreeSet::new));
    String why =
        recorded.isEmpty()
            ? history.store().folder() + " has no runs"
            : !machines.contains(machine)
                ? "history has no run of the machine "
                    + machine
                    + ", only of "
                    + String.join(", ", Iterables.limit(machines, 5))
                    + "; choose with --machine"
                : "no result on "
                    + machine
                    + " within "
                    + depth
                    + " revisions of "
                    + ancestry.start()
                    + (ancestry.stops().isEmpty()
                        ? ""
                        : "; the nearest run is "
                            + ancestry.place(ancestry.stops().size() - 1)
                            + ", so try a larger --depth");

    List<String> warnings = new ArrayList<>(List.of("not compared: " + why));
    warnings.addAll(ancestry.warnings());
    warnings.addAll(head.run().warnings());
    return new Comparisons(
        Side.NONE, head, new Comparer().compare(Side.NONE, head).rows(), true, warnings);
  }
}
