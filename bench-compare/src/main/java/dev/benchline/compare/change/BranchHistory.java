package dev.benchline.compare.change;

import dev.benchline.compare.history.History;
import dev.benchline.compare.history.MachineChoice;
import dev.benchline.compare.history.MainLine;
import dev.benchline.compare.history.Stop;
import dev.benchline.compare.history.Trend;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.store.Store;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A branch's series, and the steps in them.
 *
 * @param trends along the stops of {@code changes}, in the order of their names
 */
@Internal
public record BranchHistory(List<Trend> trends, Changes changes, List<String> warnings) {
  private static final int SHORTEST_COMMIT = 4;

  public static BranchHistory read(
      History history,
      MainLine line,
      MachineChoice machine,
      Thresholds thresholds,
      Map<String, String> renames) {
    List<Trend> trends = machine.among(history.trends(line.stops(), renames));
    List<Step> steps = new StepFinder(thresholds).find(trends, line.stops());
    return new BranchHistory(
        trends, new Changes(line.stops(), steps, history.store().rulings()), line.warnings());
  }

  /**
   * Keeps a ruling on the wanted steps at a revision.
   *
   * @param names what the revision may be called: a label, a commit or its start
   */
  public void rule(
      String kind, List<String> names, Predicate<Step> wanted, String note, Store store) {
    List<String> revisions =
        changes.stops().stream()
            .filter(stop -> names.stream().anyMatch(name -> isCalled(stop, name)))
            .map(Stop::revision)
            .toList();
    List<String> series =
        revisions.size() != 1
            ? List.of()
            : changes.at(revisions.get(0)).stream()
                .filter(wanted)
                .map(step -> step.key().id())
                .toList();
    if (series.isEmpty()) {
      throw new BenchlineException(
          names.get(0)
              + ": "
              + (revisions.size() > 1
                  ? "several revisions start so"
                  : "there is no step at this revision")
              + "; \"benchline changes --all\" lists the steps");
    }
    store.decide(kind, series, revisions.get(0), note);
  }

  private static boolean isCalled(Stop stop, String name) {
    return stop.revision().equals(name)
        || (stop.isCommit()
            && name.length() >= SHORTEST_COMMIT
            && stop.revision().startsWith(name));
  }
}
