package dev.benchline.report.site;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.Words;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.report.Report;
import dev.benchline.report.Section;
import dev.benchline.report.view.AbView;
import dev.benchline.report.view.RunFacts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A page for each saved {@code ab} result. */
@Internal
public final class AbPages {
  /**
   * What lists say of a result.
   *
   * @param base the revision of that side; empty if it has none
   * @param findings the sentences that its page leads with
   * @param series the ids of those that changed or failed
   * @param effects by the id of each series that has a verdict, if the sides differ in their
   *     revision alone
   */
  public record Entry(
      String address,
      String title,
      String date,
      String base,
      String head,
      List<Section.Lead> findings,
      List<String> series,
      @JsonIgnore Map<String, Comparison> effects) {}

  private final SiteContent content;
  private final Pages pages;
  private final Visibility visibility;
  private final Consumer<String> warnings;

  AbPages(SiteContent content, Pages pages, Visibility visibility, Consumer<String> warnings) {
    this.visibility = visibility;
    this.content = content;
    this.pages = pages;
    this.warnings = warnings;
  }

  /** Gives their list, newest first. */
  List<Entry> write() {
    List<Entry> entries = new ArrayList<>();
    int hidden = 0;
    for (Path file : Lists.reverse(AbFile.stored(content.store()))) {
      Optional<AbResult> stored = read(file);
      Optional<AbResult> shown = stored.flatMap(visibility::of);
      shown.map(this::write).ifPresent(entries::add);
      hidden += stored.isPresent() && shown.isEmpty() ? 1 : 0;
    }
    if (hidden > 0) {
      warnings.accept(
          "left out "
              + Words.count(hidden, "ab result")
              + " of uncommitted work; --include-uncommitted shows such results too");
    }
    return entries;
  }

  private Optional<AbResult> read(Path file) {
    try {
      return Optional.of(new AbFile().read(new InputFile(file)));
    } catch (BenchlineException e) {
      warnings.accept("left out of the site: " + e.getMessage());
      return Optional.empty();
    }
  }

  private Entry write(AbResult result) {
    Report report = AbView.of(result).linkedTo("../" + Addresses.SERIES);
    Comparisons comparisons = result.comparisons();
    Run head = comparisons.head().run();
    Entry entry =
        new Entry(
            Addresses.ab(result.id()),
            report.title(),
            "measured " + RunFacts.time(head.started()),
            revision(comparisons.base()),
            revision(comparisons.head()),
            ImmutableList.copyOf(Iterables.filter(report.plainSections(), Section.Lead.class)),
            comparisons.rows().stream()
                .filter(
                    row ->
                        Set.of(Verdict.REGRESSED, Verdict.IMPROVED, Verdict.FAILED)
                            .contains(row.verdict()))
                .flatMap(row -> Stream.of(row.base(), row.head()))
                .filter(Objects::nonNull)
                .map(side -> content.keyOf(side).id())
                .distinct()
                .toList(),
            effects(comparisons));
    List<Section.Item> commits =
        content.stops().stream()
            .filter(
                stop ->
                    !entry.base().equals(entry.head())
                        && List.of(entry.base(), entry.head()).contains(stop.revision()))
            .map(
                stop ->
                    new Section.Item(
                        (stop.shortName() + " " + content.subject(stop)).strip(),
                        "../" + Addresses.commit(stop.revision())))
            .toList();
    pages.write(entry.address(), "explanation.ftlh", Map.of("report", report, "commits", commits));
    return entry;
  }

  private static String revision(Side side) {
    Revision revision = side.run().revision();
    return revision.dirty() ? "" : revision.id();
  }

  private Map<String, Comparison> effects(Comparisons comparisons) {
    boolean ofRevisions =
        Stream.of(comparisons.base(), comparisons.head()).allMatch(Side::isPlainRevision);
    return comparisons.rows().stream()
        .filter(
            row ->
                ofRevisions
                    && row.change().hasInterval()
                    && !row.isUnmeasured()
                    && row.verdict() != Verdict.INCONCLUSIVE)
        .collect(
            toMap(
                row -> content.keyOf(requireNonNull(row.head())).id(),
                row -> row,
                (first, later) -> first));
  }
}
