package dev.benchline.report.site;

import dev.benchline.compare.change.Changes;
import dev.benchline.compare.history.SeriesKey;
import dev.benchline.compare.history.Stop;
import dev.benchline.compare.history.Trend;
import dev.benchline.compare.verdict.Renames;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.store.Store;
import java.util.List;
import java.util.Map;

/**
 * What a site shows.
 *
 * @param store gives the samples and the saved {@code ab} results
 * @param trends along the stops of {@code changes}, in the order of their names
 * @param subjects the first lines of the commits' messages
 * @param renames those that the trends were read with
 */
public record SiteContent(
    Store store,
    List<Trend> trends,
    Changes changes,
    Map<String, String> subjects,
    Map<String, String> renames,
    List<String> warnings) {
  List<Stop> stops() {
    return changes.stops();
  }

  String subject(Stop stop) {
    return subjects.getOrDefault(stop.revision(), "");
  }

  SeriesKey keyOf(Measurement measurement) {
    return new SeriesKey(
        new Renames(renames).apply(measurement.series()),
        measurement.machine(),
        measurement.unit());
  }
}
