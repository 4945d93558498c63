package dev.benchline.report.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.benchline.compare.change.Changes;
import dev.benchline.compare.change.Step;
import dev.benchline.compare.history.SeriesKey;
import dev.benchline.compare.history.Stop;
import dev.benchline.compare.history.Trend;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Unit;
import dev.benchline.report.Quantities;
import dev.benchline.report.view.ChangesView;
import dev.benchline.report.view.RunFacts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The steps and failures of history, in words, for the templates. */
@Internal
public final class News {
  /** A series' name: what was run, and what tells it from its like. */
  public record Name(String address, String benchmark, String dataset, String tags) {}

  public record Commit(String address, String name, String subject, String date) {}

  /** A step. */
  public record Move(
      Name series,
      String levels,
      String change,
      boolean worse,
      boolean accepted,
      String note,
      List<Integer> spark) {}

  /**
   * The steps that one revision may explain.
   *
   * @param id the same for as long as they are placed there
   * @param since the last revision at the old level
   * @param gap how many revisions lie after that one, up to {@code commit}
   */
  public record Place(
      String id,
      Commit commit,
      Commit since,
      int gap,
      String compareAddress,
      Instant measured,
      List<Move> moves,
      List<AbPages.Entry> comparisons) {}

  /** Series that fail in one way at their latest revision. */
  public record Failure(List<Name> series, String message, Commit since) {}

  private final SiteContent content;
  private final Disclosure disclosure;
  private final Map<SeriesKey, Trend> trends;
  private final List<Function<SeriesKey, String>> tags;
  private final ListMultimap<String, AbPages.Entry> comparisons;

  News(SiteContent content, List<AbPages.Entry> comparisons, Disclosure disclosure) {
    this.disclosure = disclosure;
    this.content = content;
    this.comparisons =
        Multimaps.index(
            comparisons.stream().filter(entry -> !entry.base().equals(entry.head())).toList(),
            AbPages.Entry::head);
    trends = Maps.uniqueIndex(content.trends(), Trend::key);
    tags =
        Stream.<Function<SeriesKey, String>>of(
                key -> key.series().isMain() ? "" : key.series().metric(),
                key -> key.series().backend(),
                key -> key.series().variant(),
                SeriesKey::machine)
            .filter(tag -> trends.keySet().stream().map(tag).distinct().count() > 1)
            .toList();
  }

  /** Newest first. */
  List<Place> places(Predicate<Step> wanted) {
    return Lists.transform(content.changes().groups(wanted), this::place);
  }

  private Place place(Changes.Group group) {
    Stop from = content.stops().get(group.from());
    Stop to = content.stops().get(group.to());
    return new Place(
        UUID.nameUUIDFromBytes(to.revision().getBytes(UTF_8)).toString(),
        commit(group.to()),
        commit(group.from()),
        group.to() - group.from(),
        Addresses.compare(from, to),
        to.started(),
        group.steps().stream().map(this::move).toList(),
        comparisons.get(to.revision()));
  }

  private Move move(Step step) {
    return new Move(
        name(step.key(), step.to()),
        levels(step),
        Quantities.change(step.ratio()),
        step.isWorse(),
        content.changes().note(step).isPresent(),
        ChangesView.note(content.changes(), step),
        Spark.around(requireNonNull(trends.get(step.key())), step));
  }

  /**
   * A ratio that has the machine taken out may be far from that of the measured levels, which would
   * then only mislead.
   */
  static String levels(Step step) {
    double measured = Math.log(step.after() / step.before());
    double net = Math.log(step.ratio());
    Unit unit = step.key().unit();
    if (Math.abs(measured - net) > Math.abs(net) / 3) {
      return step.method() == Step.Method.RAW ? "in the best samples" : "net of machine noise";
    }
    return Quantities.of(step.before(), unit) + " → " + Quantities.of(step.after(), unit);
  }

  /** Newest first. A failing benchmark that has since left the suite is not among them. */
  List<Failure> failures() {
    record Kind(int since, String message) {}
    Function<Trend, List<String>> build =
        trend -> List.of(trend.key().machine(), trend.key().series().build());
    Map<List<String>, Integer> latest =
        content.trends().stream()
            .collect(toMap(build, trend -> trend.stop(trend.size() - 1), Math::max));
    Map<Kind, List<Name>> kinds =
        new TreeMap<>(comparingInt(Kind::since).reversed().thenComparing(Kind::message));
    for (Trend trend : content.trends()) {
      int last = trend.size() - 1;
      if (trend.failure(last).isPresent()
          && Objects.equals(latest.get(build.apply(trend)), trend.stop(last))) {
        int first = last;
        while (first > 0 && trend.failure(first - 1).isPresent()) {
          first--;
        }
        kinds
            .computeIfAbsent(
                new Kind(
                    trend.stop(first),
                    RunFacts.gist(disclosure.failure(trend, last).orElseThrow())),
                unused -> new ArrayList<>())
            .add(name(trend.key(), trend.stop(first)));
      }
    }
    return kinds.entrySet().stream()
        .map(
            kind ->
                new Failure(
                    kind.getValue(), kind.getKey().message(), commit(kind.getKey().since())))
        .toList();
  }

  Commit commit(int position) {
    Stop stop = content.stops().get(position);
    return new Commit(
        Addresses.commit(stop.revision()),
        stop.shortName(),
        content.subject(stop),
        RunFacts.time(stop.started()));
  }

  private Name name(SeriesKey key, int stop) {
    return new Name(
        Addresses.series(key, content.stops().get(stop)),
        key.series().benchmark(),
        key.series().dataset(),
        tags.stream()
            .map(tag -> tag.apply(key))
            .filter(tag -> !tag.isEmpty())
            .collect(joining(" · ")));
  }
}
