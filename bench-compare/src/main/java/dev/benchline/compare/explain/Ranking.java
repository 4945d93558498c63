package dev.benchline.compare.explain;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.benchline.core.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Puts the findings on one regression in order, and into a few sentences. */
final class Ranking {
  private final List<Finding> ranked;
  private final Origin origin;
  private final Optional<CodeChanges> code;

  Ranking(List<Finding> findings, Origin origin, Optional<CodeChanges> code) {
    this.ranked = findings.stream().sorted(comparing(Finding::rank)).toList();
    this.origin = origin;
    this.code = code;
  }

  Explanation explanation(List<String> gaps) {
    boolean buildsDiffer =
        ranked.stream()
            .anyMatch(
                finding ->
                    finding.rank() != Finding.Rank.ASIDE
                        && finding.evidence().kind() != Evidence.Kind.KERNEL);
    if (!buildsDiffer
        && code.filter(CodeChanges::isSame).isPresent()
        && !origin.runsDifferently()) {
      // With the same code, a kernel's time tells only of the machine.
      return new Explanation(
          sameCode(code.get()) + " " + origin.sentence(),
          evidence(finding -> finding.evidence().kind() != Evidence.Kind.KERNEL),
          gaps);
    }
    List<Finding> strong =
        ranked.stream().filter(finding -> finding.rank() != Finding.Rank.ASIDE).toList();
    String lead = strong.isEmpty() ? "Nothing that was captured accounts for it." : lead(strong);
    return new Explanation(lead + " " + origin.sentence(), evidence(finding -> true), gaps);
  }

  /** The first finding; what is wrong inside it, if it is only a place; and the pass. */
  private static String lead(List<Finding> strong) {
    Finding first = strong.get(0);
    Stream<Finding> inside =
        strong.stream()
            .filter(
                finding ->
                    first.evidence().kind() != Evidence.Kind.CODE
                        && first.rank().compareTo(Finding.Rank.EDITED_KERNEL) >= 0
                        && finding.evidence().kind() == Evidence.Kind.CODE
                        && finding.rank().compareTo(Finding.Rank.COSTLY_LOOP) <= 0)
            .limit(1);
    Stream<Finding> pass =
        strong.stream().filter(finding -> finding.evidence().kind() == Evidence.Kind.PASS).limit(1);
    return Streams.concat(Stream.of(first), inside, pass)
        .map(finding -> finding.evidence().text())
        .distinct()
        .collect(joining(" "));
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

  private List<Evidence> evidence(Predicate<Finding> wanted) {
    return ranked.stream().filter(wanted).map(Finding::evidence).toList();
  }
}
