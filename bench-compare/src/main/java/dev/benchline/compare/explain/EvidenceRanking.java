package dev.benchline.compare.explain;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import dev.benchline.core.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Puts the findings on one regression in order, and into a few sentences. */
final class EvidenceRanking {
  /** A piece with less of the extra time is not called its cause. */
  static final double LEADING_SHARE = 0.5;

  private static final double SUPPORTING_SHARE = 0.25;
  private static final int MOST_PLACES = 3;

  private final List<Finding> ranked;
  private final SideDifferences origin;
  private final boolean isOfTime;
  private final Optional<CodeChanges> code;

  /** {@code code} is empty where it need not be said that the code is the same. */
  EvidenceRanking(
      List<Finding> findings,
      SideDifferences origin,
      boolean isOfTime,
      Optional<CodeChanges> code) {
    double place =
        findings.stream()
            .filter(finding -> finding.rank() == Finding.Rank.PLACE)
            .mapToDouble(Finding::share)
            .max()
            .orElse(0);
    // A finding about the code of several kernels ranks below the one kernel that has the extra
    // time.
    double most = place >= LEADING_SHARE && origin.isEdit() ? place : 1;
    this.ranked =
        findings.stream()
            .map(finding -> finding.share() > most ? finding.withShare(most) : finding)
            .sorted(
                comparingDouble((Finding finding) -> -finding.evidence().share().orElse(-1))
                    .thenComparing(Finding::rank))
            .toList();
    this.origin = origin;
    this.isOfTime = isOfTime;
    this.code = code;
  }

  Explanation explanation(List<String> gaps) {
    boolean buildsDiffer = strong().anyMatch(finding -> finding.rank() != Finding.Rank.PLACE);
    if (!buildsDiffer
        && code.filter(CodeChanges::isSame).isPresent()
        && !origin.runsDifferently()) {
      // If the code is the same, the profiles differ only by noise.
      return explanation(
          sameCode(code.get()), finding -> finding.rank() != Finding.Rank.PLACE, gaps);
    }
    String lead =
        isOfTime
            ? ofTime()
            : strong()
                .findFirst()
                .map(this::supported)
                .orElse("Nothing that was captured accounts for it.");
    String breaks =
        texts(
            strong()
                .filter(
                    finding ->
                        finding.rank() == Finding.Rank.GRAPH_BREAK
                            && !lead.contains(finding.evidence().text()))
                .limit(MOST_PLACES));
    return explanation((breaks + " " + lead).strip(), finding -> true, gaps);
  }

  private Explanation explanation(String lead, Predicate<Finding> wanted, List<String> gaps) {
    return new Explanation(
        (lead + " " + origin.sentence()).strip(),
        ranked.stream().filter(wanted).map(Finding::evidence).toList(),
        gaps);
  }

  private Stream<Finding> strong() {
    return ranked.stream().filter(finding -> finding.rank() != Finding.Rank.ASIDE);
  }

  private String ofTime() {
    Optional<Finding> first =
        strong().findFirst().filter(finding -> finding.share() >= LEADING_SHARE);
    if (first.isPresent()) {
      return supported(first.get());
    }
    List<Finding> places =
        strong()
            .filter(finding -> finding.rank() == Finding.Rank.PLACE)
            .limit(MOST_PLACES)
            .toList();
    String lead =
        places.stream().mapToDouble(Finding::share).sum() >= LEADING_SHARE
            ? "No one place has most of the extra time. " + texts(places.stream())
            : "Nothing that was measured accounts for it.";
    Stream<Finding> unmeasured =
        strong()
            .filter(
                finding ->
                    finding.evidence().share().isEmpty()
                        && finding.rank().compareTo(Finding.Rank.SPILLS) <= 0);
    // After an edit, any of these may be in code that costs nothing.
    String read = origin.isEdit() ? "" : texts(Stream.concat(unmeasured.limit(1), pass()));
    return read.isEmpty() ? lead : lead + " Read off the code, and not measured: " + read;
  }

  /** The first finding; the mechanism; what is wrong with the code there; and the pass. */
  private String supported(Finding first) {
    Stream<Finding> mechanism =
        strong().filter(finding -> finding.rank() == Finding.Rank.MECHANISM).limit(1);
    // Any new call makes a loop use the stack, so after an edit a spill is more likely an effect.
    Stream<Finding> inCode =
        strong()
            .filter(
                finding ->
                    first.rank() == Finding.Rank.PLACE
                        && finding.share() >= SUPPORTING_SHARE
                        && finding.evidence().kind() != Evidence.Kind.PASS
                        && Range.closed(Finding.Rank.LOST_FUSION, Finding.Rank.COSTLY_LOOP)
                            .contains(finding.rank())
                        && !hasOtherMechanism()
                        && (finding.rank() != Finding.Rank.SPILLS
                            || !(origin.isEdit() || origin.isUnknown())))
            .limit(1);
    return texts(Streams.concat(Stream.of(first), mechanism, inCode, pass()));
  }

  /**
   * Misses and subnormal numbers come from the data, so what else has changed in the code is beside
   * the point.
   */
  private boolean hasOtherMechanism() {
    return strong()
        .anyMatch(
            finding ->
                finding.rank() == Finding.Rank.MECHANISM
                    && finding.evidence().kind() != Evidence.Kind.WORK);
  }

  private Stream<Finding> pass() {
    return strong().filter(finding -> finding.evidence().kind() == Evidence.Kind.PASS).limit(1);
  }

  private static String texts(Stream<Finding> findings) {
    return findings.map(finding -> finding.evidence().text()).distinct().collect(joining(" "));
  }

  private static String sameCode(CodeChanges code) {
    if (!code.isMachineCode()) {
      return "The code that the compiler wrote is the same, but the machine code that is made from it could not be compared.";
    }
    long others = code.otherFunctionsThatDiffer();
    return (others == 0
            ? "Nothing differs in the final code."
            : "Nothing differs in the final code that it runs, only in "
                + Words.count(others, "other function")
                + ".")
        + " Code layout is a possible cause.";
  }
}
