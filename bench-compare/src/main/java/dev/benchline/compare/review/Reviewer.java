package dev.benchline.compare.review;

import com.google.common.collect.Lists;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.compare.verdict.Speedups;
import dev.benchline.core.result.Repeats;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Puts paired results and plain runs together into one review. */
public final class Reviewer {
  private final Comparer comparer;
  private final VariantTags tags;

  public Reviewer(Comparer comparer, VariantTags tags) {
    this.comparer = comparer;
    this.tags = tags;
  }

  /** Finds what the plain runs are compared with. Paired results bring their own base. */
  public interface Bases {
    Optional<Side> of(Side head, PullRequest pullRequest);
  }

  /** Where a series has both a paired verdict and a plain run, the paired one stands. */
  public Review review(Topic topic, PullRequest given, ReviewInputs inputs, Bases bases) {
    PullRequest pullRequest = inputs.checkedAgainst(given);
    inputs.requireNoRivals();
    List<Comparisons> parts =
        new ArrayList<>(Lists.transform(inputs.paired(), file -> file.content().comparisons()));
    Optional<Speedups> speedups = Optional.empty();
    if (!inputs.runs().isEmpty()) {
      Side head =
          new Side(
              "new", Repeats.joined(Lists.transform(inputs.runs(), ReviewInputs.Named::content)));
      parts.add(
          bases
              .of(head, pullRequest)
              .map(base -> comparer.compare(base, head))
              .orElseGet(() -> withoutBase(head)));
      speedups = tags.speedups(head.run().measurements()).or(() -> Speedups.of(head.run()));
    }
    List<String> baseNames =
        parts.stream()
            .map(part -> baseName(part.base(), pullRequest))
            .filter(name -> !name.isEmpty())
            .distinct()
            .toList();
    return new Review(topic, pullRequest, baseNames, joined(parts, inputs), speedups);
  }

  private Comparisons withoutBase(Side head) {
    List<Comparison> rows =
        head.run().measurements().stream()
            .map(measurement -> comparer.compare(null, measurement))
            .toList();
    Side nothing = new Side("", Run.builder("none", Run.OWN_TOOL, Run.UNDATED).build());
    return new Comparisons(nothing, head, rows, true, head.run().warnings());
  }

  /** Two builds of one commit are told apart only by their labels. */
  private static String baseName(Side base, PullRequest pullRequest) {
    String id = base.run().revision().id();
    return id.isEmpty() || pullRequest.isAt(id) ? base.label() : id;
  }

  private static Comparisons joined(List<Comparisons> parts, ReviewInputs inputs) {
    Map<Series, Comparison> rows = new LinkedHashMap<>();
    Set<String> warnings = new LinkedHashSet<>();
    for (Comparisons part : parts) {
      part.rows().forEach(row -> rows.putIfAbsent(row.series(), row));
      warnings.addAll(part.warnings());
    }
    inputs.heads().stream()
        .filter(file -> file.content().revision().dirty())
        .forEach(file -> warnings.add(file.name() + " was measured with uncommitted changes"));
    return new Comparisons(
        parts.get(0).base(),
        parts.get(0).head(),
        List.copyOf(rows.values()),
        parts.stream().anyMatch(Comparisons::incomplete),
        List.copyOf(warnings));
  }
}
