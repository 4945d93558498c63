package dev.benchline.compare.review;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.benchline.compare.explain.Explanation;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Fact;
import dev.benchline.compare.verdict.Side;
import dev.benchline.compare.verdict.Speedups;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.result.Coverage;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Repeats;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Puts paired results and plain runs together into one review. */
public final class Reviewer {
  private final Judge judge;
  private final VariantTags tags;

  public Reviewer(Judge judge, VariantTags tags) {
    this.judge = judge;
    this.tags = tags;
  }

  /**
   * Compares the plain runs, seen as one, with a base of its choice. Paired results bring their
   * own.
   */
  public interface Judge {
    /** Where there is no base, the base side has no measurements. */
    Comparisons compare(Side head);
  }

  /**
   * Where a series has both a paired verdict and a plain run, the paired one stands if it was
   * measured.
   */
  public Review review(Topic topic, PullRequest given, ReviewInputs inputs) {
    PullRequest pullRequest = inputs.checkedAgainst(given);
    inputs.requireNoRivals();
    List<Comparisons> parts =
        new ArrayList<>(Lists.transform(inputs.paired(), file -> file.content().comparisons()));
    List<Side> bases = new ArrayList<>(Lists.transform(parts, Comparisons::base));
    Optional<Speedups> speedups = Optional.empty();
    if (!inputs.runs().isEmpty()) {
      Run head =
          attributed(
              Repeats.joined(Lists.transform(inputs.runs(), ReviewInputs.Named::content)),
              pullRequest);
      Comparisons unpaired = judge.compare(new Side("new", head));
      parts.add(withEveryMetric(unpaired));
      if (!unpaired.base().run().measurements().isEmpty()) {
        bases.add(unpaired.base());
      }
      speedups = tags.speedups(head.measurements()).or(() -> Speedups.of(head));
    }
    Map<Series, Explanation> explanations = new HashMap<>();
    inputs
        .paired()
        .forEach(file -> file.content().explanations().forEach(explanations::putIfAbsent));
    return new Review(
        topic,
        pullRequest,
        bases.stream().map(base -> name(base, pullRequest)).distinct().toList(),
        joined(parts, inputs),
        speedups,
        Maps.filterValues(explanations, one -> !one.isEmpty()));
  }

  /** A file that names no commit is of what CI checked out. */
  private static Run attributed(Run run, PullRequest pullRequest) {
    String tested =
        pullRequest.mergeCommit().isEmpty() ? pullRequest.commit() : pullRequest.mergeCommit();
    return run.revision().id().isEmpty()
        ? run.toBuilder().revision(Revision.label(tested)).build()
        : run;
  }

  /** A metric that the base lacks would otherwise be missing, and so pass for unchanged. */
  private static Comparisons withEveryMetric(Comparisons plain) {
    Set<String> known =
        Stream.concat(
                plain.rows().stream().map(Comparison::series),
                plain.base().run().measurements().stream().map(Measurement::series))
            .map(Series::metric)
            .collect(toSet());
    Comparer comparer = new Comparer();
    Stream<Comparison> uncompared =
        plain.head().run().measurements().stream()
            .filter(one -> !known.contains(one.series().metric()) && one.median().isPresent())
            .map(one -> comparer.compare(null, one));
    return new Comparisons(
        plain.base(),
        plain.head(),
        Stream.concat(plain.rows().stream(), uncompared).toList(),
        plain.incomplete(),
        plain.warnings());
  }

  /** Two builds of one commit are told apart only by their labels. */
  private static String name(Side base, PullRequest pullRequest) {
    String id = base.run().revision().id();
    return id.isEmpty() || pullRequest.isAt(id) ? base.label() : id;
  }

  /** The first stands, unless it rests on a fingerprint alone and the later one measured a move. */
  private static Comparison preferred(Comparison first, Comparison later) {
    boolean moved =
        later.isSuspected()
            || (later.has(Fact.SAME_CODE) && later.verdict() == Verdict.INCONCLUSIVE);
    return first.isUnmeasured() && moved ? later : first;
  }

  private static Comparisons joined(List<Comparisons> parts, ReviewInputs inputs) {
    Map<Series, Comparison> rows = new LinkedHashMap<>();
    Set<String> warnings = new LinkedHashSet<>();
    for (Comparisons part : parts) {
      part.rows().forEach(row -> rows.merge(row.series(), row, Reviewer::preferred));
      warnings.addAll(part.warnings());
    }
    inputs.heads().stream()
        .filter(file -> file.content().revision().dirty())
        .forEach(file -> warnings.add(file.name() + " was measured with uncommitted changes"));
    return new Comparisons(
        parts.get(0).base(),
        // The comment names the shards that this side lacks.
        parts.stream()
            .map(Comparisons::head)
            .filter(head -> Coverage.gapsIn(head.run()).isPresent())
            .findFirst()
            .orElse(parts.get(0).head()),
        List.copyOf(rows.values()),
        parts.stream().anyMatch(Comparisons::incomplete),
        List.copyOf(warnings));
  }
}
