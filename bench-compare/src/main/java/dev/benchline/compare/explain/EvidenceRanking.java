package dev.benchline.compare.explain;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import dev.benchline.core.Words;
import java.util.ArrayList;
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
  private final boolean isOnDevice;
  private final Optional<String> blamed;
  private final Optional<CodeChanges> code;

  /**
   * @param blamed the function whose call holds most of the extra time
   * @param code empty where it need not be said that the code is the same
   */
  EvidenceRanking(
      List<Finding> findings,
      SideDifferences origin,
      boolean isOfTime,
      boolean isOnDevice,
      Optional<String> blamed,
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
                comparing((Finding finding) -> !leadsOnDevice(finding))
                    .thenComparingDouble(finding -> -finding.evidence().share().orElse(-1))
                    .thenComparing(Finding::rank))
            .toList();
    this.origin = origin;
    this.isOfTime = isOfTime;
    this.isOnDevice = isOnDevice;
    this.code = code;
    this.blamed = blamed;
  }

  Explanation explanation(List<String> gaps) {
    boolean buildsDiffer = strong().anyMatch(finding -> finding.rank() != Finding.Rank.PLACE);
    // On a device the same code may be launched in another way, and its layout costs nothing.
    if (!buildsDiffer
        && !isOnDevice
        && code.filter(CodeChanges::isSame).isPresent()
        && !origin.runsDifferently()) {
      // If the code is the same, the profiles differ only by noise.
      return explanation(
          List.of(sameCode(code.get())), finding -> finding.rank() != Finding.Rank.PLACE, gaps);
    }
    List<String> found =
        isOfTime
            ? onDevice().orElseGet(this::ofTime)
            : strong()
                .findFirst()
                .map(this::supported)
                .orElse(List.of("Nothing that was captured accounts for it."));
    Stream<String> breaks =
        texts(
            strong()
                .filter(finding -> finding.rank() == Finding.Rank.GRAPH_BREAK)
                .limit(MOST_PLACES));
    return explanation(
        Stream.concat(breaks, found.stream()).distinct().toList(), finding -> true, gaps);
  }

  /** The first two sentences, where and why, are the lead. */
  private Explanation explanation(
      List<String> found, Predicate<Finding> wanted, List<String> gaps) {
    List<String> sentences =
        Stream.concat(found.stream(), Stream.of(origin.sentence()))
            .filter(sentence -> !sentence.isEmpty())
            .toList();
    return new Explanation(
        String.join(" ", sentences),
        ranked.stream().filter(wanted).map(Finding::evidence).toList(),
        gaps,
        Optional.empty(),
        sentences.stream().limit(2).toList());
  }

  /**
   * What was measured leads if its kernel has enough of the extra time. What was only read never
   * does.
   */
  private static boolean leadsOnDevice(Finding finding) {
    return finding.rank() == Finding.Rank.ON_DEVICE && finding.share() >= SUPPORTING_SHARE;
  }

  /** The kernel, and then what it does differently. */
  private Optional<List<String>> onDevice() {
    Stream<Finding> place =
        strong().filter(finding -> finding.rank() == Finding.Rank.PLACE).limit(1);
    return strong()
        .filter(finding -> finding.rank() == Finding.Rank.ON_DEVICE)
        .findFirst()
        .map(Finding::evidence)
        .map(
            cause ->
                Stream.concat(
                        texts(place),
                        Stream.of(
                            (cause.share().isPresent() || cause.kind() == Evidence.Kind.KERNEL
                                    ? ""
                                    : "Read off the kernel, and not measured: ")
                                + cause.text()))
                    .toList());
  }

  private Stream<Finding> strong() {
    return ranked.stream().filter(finding -> finding.rank() != Finding.Rank.ASIDE);
  }

  private List<String> ofTime() {
    Optional<Finding> first =
        strong()
            .filter(
                finding ->
                    finding.rank() == Finding.Rank.PLACE
                        && blamed.equals(Optional.of(finding.evidence().name())))
            .findFirst()
            .or(
                () ->
                    strong()
                        .filter(finding -> finding.evidence().kind() != Evidence.Kind.ALLOCATION)
                        .findFirst()
                        .filter(finding -> finding.share() >= LEADING_SHARE));
    if (first.isPresent()) {
      return supported(first.get());
    }
    List<Finding> places =
        strong()
            .filter(finding -> finding.rank() == Finding.Rank.PLACE)
            .limit(MOST_PLACES)
            .toList();
    List<String> sentences = new ArrayList<>();
    if (places.stream().mapToDouble(Finding::share).sum() >= LEADING_SHARE) {
      sentences.add(
          "The extra time is spread over "
              + Words.list(
                  places.stream()
                      .map(
                          place ->
                              place.evidence().name() + " (" + Words.percent(place.share()) + ")")
                      .toList())
              + ".");
    } else {
      sentences.add("Nothing that was measured accounts for it.");
    }
    texts(allocation()).forEach(sentences::add);
    Stream<Finding> unmeasured =
        strong()
            .filter(
                finding ->
                    finding.evidence().share().isEmpty()
                        && finding.rank().compareTo(Finding.Rank.SPILLS) <= 0);
    // After an edit, any of these may be in code that costs nothing.
    String read =
        origin.isEdit()
            ? ""
            : texts(Stream.concat(unmeasured.limit(1), pass())).collect(joining(" "));
    if (!read.isEmpty()) {
      sentences.add("Read off the code, and not measured: " + read);
    }
    return sentences;
  }

  private Stream<Finding> allocation() {
    return strong()
        .filter(finding -> finding.evidence().kind() == Evidence.Kind.ALLOCATION)
        .limit(1);
  }

  /** The first finding; the mechanism; what is wrong with the code there; and the pass. */
  private List<String> supported(Finding first) {
    Stream<Finding> mechanism =
        Stream.concat(
                allocation(), strong().filter(finding -> finding.rank() == Finding.Rank.MECHANISM))
            .limit(1);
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
    // That it does more work says least, so what is wrong with the code comes before it.
    Stream<Finding> why =
        hasOtherMechanism() ? Stream.concat(mechanism, inCode) : Stream.concat(inCode, mechanism);
    return texts(Streams.concat(Stream.of(first), why, pass())).toList();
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

  private static Stream<String> texts(Stream<Finding> findings) {
    return findings.map(finding -> finding.evidence().text()).distinct();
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
