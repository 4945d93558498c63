package dev.benchline.report.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.benchline.compare.change.Changes;
import dev.benchline.compare.change.Step;
import dev.benchline.compare.history.Lineage;
import dev.benchline.compare.history.Retired;
import dev.benchline.compare.history.SeriesKey;
import dev.benchline.compare.history.Stop;
import dev.benchline.compare.history.Trend;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Revision;
import dev.benchline.report.view.ChangesView;
import dev.benchline.report.view.FailureText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps and failures of history, in words, for the templates. */
@Internal
public final class ChangeFeed {
  /** A series' name: what was run, and the tags that distinguish it. */
  public record Name(String address, String benchmark, String dataset, String tags) {}

  /** One that was not measured has no address and no date. */
  public record Commit(String address, String name, String subject, String date) {}

  /** A step. */
  public record StepRow(
      Name series,
      String basis,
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
   * @param span "one of these 5 commits" or "a drift over 40 commits"; empty if {@code commit}
   *     alone can be the cause
   * @param candidates the first of the commits that a step may lie in
   */
  public record StepGroup(
      String id,
      Commit commit,
      Commit since,
      String span,
      List<Commit> candidates,
      String compareAddress,
      Instant measured,
      List<StepRow> steps,
      List<AbPages.Entry> comparisons) {}

  /** Series that began to fail in one way, and either still do or were fixed at one revision. */
  public record Failure(List<Name> series, String message, Commit since, @Nullable Commit fixed) {}

  private static final int CANDIDATES_LISTED = 50;

  private final SiteContent content;
  private final Visibility visibility;
  private final StepSizes sizes;
  private final Map<SeriesKey, Trend> trends;
  private final List<Function<SeriesKey, String>> tags;
  private final ListMultimap<String, AbPages.Entry> comparisons;

  ChangeFeed(SiteContent content, List<AbPages.Entry> comparisons, Visibility visibility) {
    this.visibility = visibility;
    this.content = content;
    this.sizes = new StepSizes(content, comparisons);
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
  List<StepGroup> groups(Predicate<Step> wanted) {
    return Lists.transform(content.changes().groups(wanted), this::describe);
  }

  private StepGroup describe(Changes.Group group) {
    Stop from = content.stops().get(group.from());
    Stop to = content.stops().get(group.to());
    Lineage lineage = content.lineage();
    List<String> candidates = lineage.after(group.from(), group.to());
    boolean isOneCommit = !group.isDrift() && candidates.size() == 1;
    return new StepGroup(
        // A drift's end moves on, and a feed reader would take it for a new one.
        UUID.nameUUIDFromBytes(
                (group.isDrift() ? from.revision() + ".." : to.revision()).getBytes(UTF_8))
            .toString(),
        commit(group.to()),
        commit(group.from()),
        isOneCommit
            ? ""
            : (group.isDrift() ? "a drift over " : "one of these ")
                + lineage.count(group.from(), group.to()),
        isOneCommit || group.isDrift()
            ? List.of()
            : candidates.stream()
                .limit(CANDIDATES_LISTED)
                .map(id -> new Commit("", Revision.label(id).shortId(), lineage.subject(id), ""))
                .toList(),
        Addresses.compare(from, to),
        to.started(),
        group.steps().stream().map(this::row).toList(),
        Stream.concat(
                group.steps().stream().flatMap(step -> Stream.ofNullable(sizes.of(step).paired())),
                isOneCommit ? comparisons.get(to.revision()).stream() : Stream.empty())
            .distinct()
            .toList());
  }

  private StepRow row(Step step) {
    return new StepRow(
        name(step.key(), step.to()),
        sizes.of(step).basis(),
        sizes.of(step).words(),
        step.isWorse(),
        content.changes().note(step).isPresent(),
        ChangesView.note(content.changes(), step),
        Sparkline.around(requireNonNull(trends.get(step.key())), step));
  }

  /**
   * Newest first. A continuing failure is one entry, whatever its later messages. A failing
   * benchmark that has left the suite is not among them.
   */
  List<Failure> failures() {
    record Kind(int since, int end, String message) {}
    Set<SeriesKey> retired = Retired.among(content.trends(), content.stops().size());
    Map<Kind, List<Name>> kinds =
        new TreeMap<>(
            comparingInt(Kind::end)
                .thenComparingInt(Kind::since)
                .reversed()
                .thenComparing(Kind::message));
    int stillFailing = content.stops().size();
    for (Trend trend : content.trends()) {
      for (int first : trend.failed()) {
        if (trend.failure(first - 1).isEmpty()) {
          int end =
              IntStream.iterate(first, point -> point + 1)
                  .dropWhile(point -> trend.failure(point).isPresent())
                  .findFirst()
                  .orElseThrow();
          if (end < trend.size() || !retired.contains(trend.key())) {
            kinds
                .computeIfAbsent(
                    new Kind(
                        trend.stop(first),
                        end < trend.size() ? trend.stop(end) : stillFailing,
                        FailureText.gist(visibility.failure(trend, end - 1).orElseThrow())),
                    unused -> new ArrayList<>())
                .add(name(trend.key(), trend.stop(first)));
          }
        }
      }
    }
    return kinds.entrySet().stream()
        .map(
            kind ->
                new Failure(
                    kind.getValue(),
                    kind.getKey().message(),
                    commit(kind.getKey().since()),
                    kind.getKey().end() == stillFailing ? null : commit(kind.getKey().end())))
        .toList();
  }

  Commit commit(int position) {
    Stop stop = content.stops().get(position);
    return new Commit(
        Addresses.commit(stop.revision()),
        stop.shortName(),
        content.subject(stop),
        content.date(position));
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
