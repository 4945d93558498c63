package dev.benchline.report.site;

import dev.benchline.compare.change.Changes;
import dev.benchline.compare.history.Lineage;
import dev.benchline.compare.history.SeriesKey;
import dev.benchline.compare.history.Stop;
import dev.benchline.compare.history.Trend;
import dev.benchline.compare.verdict.Renames;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.store.Store;
import dev.benchline.report.view.RunFacts;
import java.util.List;
import java.util.Map;

/**
 * What a site shows.
 *
 * @param store gives the samples and the saved {@code ab} results
 * @param trends along the stops of {@code changes}, in the order of their names
 * @param lineage of those stops
 * @param renames those that the trends were read with
 */
public record SiteContent(
    Store store,
    List<Trend> trends,
    Changes changes,
    Lineage lineage,
    Map<String, String> renames,
    List<String> warnings) {
  List<Stop> stops() {
    return changes.stops();
  }

  String subject(Stop stop) {
    return lineage.subject(stop.revision());
  }

  SeriesKey keyOf(Measurement measurement) {
    return new SeriesKey(
        new Renames(renames).apply(measurement.series()),
        measurement.machine(),
        measurement.unit());
  }

  /** The commit's date where git knows it, and else that of the first run; it says which. */
  String date(int stop) {
    return lineage
        .commit(stop)
        .map(commit -> "committed " + RunFacts.time(commit.made()))
        .orElse("measured " + RunFacts.time(stops().get(stop).started()));
  }
}
