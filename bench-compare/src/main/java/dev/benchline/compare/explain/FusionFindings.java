package dev.benchline.compare.explain;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.benchline.compare.graph.FusionChanges;
import dev.benchline.compare.graph.GroupTimes;
import dev.benchline.core.Words;
import dev.benchline.core.graph.Diagrams;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.Group;
import dev.benchline.core.graph.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.regex.Pattern;

/** What the fusion groups show: ops that have come apart, and kernels that only move data. */
final class FusionFindings {
  private static final Pattern MOVES =
      Pattern.compile("(linalg\\.)?(copy|transpose|pack|unpack)|reshape|map|gpu");
  private static final Pattern TRIVIAL =
      Pattern.compile("broadcast|iota|convert|.*\\.(fill|index_cast)|.*_\\d*");
  private static final int MAX_DRAWINGS = 3;
  private static final int MAX_OPS_DRAWN = 100;

  private final FusionChanges changes;
  private final TimeShares times;
  private final List<Group> base;
  private final List<Group> head;

  FusionFindings(FusionChanges changes, String entry, TimeShares times) {
    this.changes = changes;
    this.times = times;
    this.base = groupsOf(entry, changes.base());
    this.head = groupsOf(entry, changes.head());
  }

  /** A kernel's most distinctive ops, unless its name has them all. */
  static String opsOf(String kernel, Graph graph) {
    List<String> types =
        graph.groups().stream()
            .filter(group -> GroupTimes.key(group.name()).equals(GroupTimes.key(kernel)))
            .flatMap(group -> Lists.reverse(group.ops()).stream())
            .sorted(comparing(op -> !op.isReduction()))
            .map(Op::type)
            .filter(type -> !TRIVIAL.matcher(type).matches())
            .distinct()
            .toList();
    return types.stream().allMatch(kernel::contains) ? "" : Words.list(types);
  }

  /** A value of Futhark says which function it comes from. */
  private static List<Group> groupsOf(String entry, Graph graph) {
    Pattern dispatch = FunctionNames.dispatchesOf(entry);
    List<Group> own =
        graph.groups().stream()
            .filter(
                group ->
                    dispatch.matcher(group.name()).matches()
                        || group.ops().stream()
                            .flatMap(op -> op.outputs().stream())
                            .anyMatch(
                                value -> graph.tensor(value).origin().startsWith(entry + " ")))
            .toList();
    return own.isEmpty() ? graph.groups() : own;
  }

  List<Finding> all() {
    List<Finding> findings = new ArrayList<>();
    lost(changes.lost())
        .or(() -> lost(lostByType()))
        .or(this::moreKernels)
        .ifPresent(findings::add);
    copies().ifPresent(findings::add);
    otherOps().ifPresent(findings::add);
    return findings;
  }

  private Optional<Finding> lost(List<FusionChanges.Fusion> candidates) {
    Set<String> own = Set.copyOf(names(base));
    List<FusionChanges.Fusion> lost =
        candidates.stream()
            .filter(fusion -> own.contains(fusion.group().name()))
            .sorted(
                comparingDouble(
                        (FusionChanges.Fusion fusion) ->
                            -times
                                .shareOf(List.of(fusion.group().name()), names(fusion.parts()))
                                .orElse(0))
                    .thenComparingInt(fusion -> -fusion.parts().size()))
            .toList();
    if (lost.isEmpty()) {
      return Optional.empty();
    }
    List<String> were = lost.stream().map(fusion -> fusion.group().name()).toList();
    List<String> are = lost.stream().flatMap(fusion -> names(fusion.parts()).stream()).toList();
    // With no profile to go by, ops that only changed partners are no loss.
    boolean counts = head.size() > base.size() || times.shareOf(were, are).isPresent();
    FusionChanges.Fusion worst = lost.get(0);
    String others =
        lost.size() == 1
            ? ""
            : ", and "
                + Words.count(lost.size() - 1L, "more fusion")
                + (lost.size() == 2 ? " is" : " are")
                + " lost";
    String text = kernelCount() + ": " + cameApart(worst) + " are no longer fused" + others + ".";
    List<Exhibit> drawings =
        lost.stream()
            .limit(MAX_DRAWINGS)
            .flatMap(
                fusion ->
                    drawing(
                        "The lost fusion " + fusion.group().name(),
                        List.of(fusion.group()),
                        fusion.parts())
                        .stream())
            .toList();
    return Optional.of(
        new Finding(
                counts && !computesOtherOps() ? Finding.Rank.LOST_FUSION : Finding.Rank.ASIDE,
                Evidence.Kind.FUSION,
                worst.group().name(),
                text,
                drawings)
            .withShare(computesOtherOps() ? OptionalDouble.empty() : times.shareOf(were, are)));
  }

  /** Names each part by the op of the old group that is most distinctive. */
  private static String cameApart(FusionChanges.Fusion fusion) {
    Set<String> types = fusion.group().ops().stream().map(Op::type).collect(toSet());
    List<String> named =
        fusion.parts().stream()
            .flatMap(
                part ->
                    Lists.reverse(part.ops()).stream()
                        .filter(op -> types.contains(op.type()))
                        .min(
                            comparing((Op op) -> !op.isReduction())
                                .thenComparing(op -> TRIVIAL.matcher(op.type()).matches()))
                        .stream())
            .map(Op::type)
            .distinct()
            .toList();
    List<String> telling = named.stream().filter(type -> !TRIVIAL.matcher(type).matches()).toList();
    return named.size() < 2
        ? "the ops of " + fusion.group().name()
        : Words.list(telling.size() < 2 ? named : telling);
  }

  /**
   * An edit can keep ops from being matched. A group is then lost if the new groups have all its
   * types of op, but none has them alone.
   */
  private List<FusionChanges.Fusion> lostByType() {
    List<Group> added = unlike(head, base);
    Multiset<String> available = types(added);
    return computing(head).size() <= computing(base).size()
        ? List.of()
        : unlike(base, head).stream()
            .filter(
                group ->
                    Multisets.containsOccurrences(available, types(group))
                        && added.stream()
                            .noneMatch(
                                other -> Multisets.containsOccurrences(types(other), types(group))))
            .map(
                group ->
                    new FusionChanges.Fusion(
                        group,
                        added.stream()
                            .filter(other -> !Collections.disjoint(types(other), types(group)))
                            .toList()))
            .toList();
  }

  private static List<Group> unlike(List<Group> groups, List<Group> others) {
    Set<Multiset<String>> known = others.stream().map(FusionFindings::types).collect(toSet());
    return groups.stream().filter(group -> !known.contains(types(group))).toList();
  }

  /** The fusion may then be lost only because the program computes something else. */
  private boolean computesOtherOps() {
    return !types(base).containsAll(types(head));
  }

  private Optional<Finding> moreKernels() {
    if (computing(head).size() <= computing(base).size()) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Finding.Rank.MORE_KERNELS,
            Evidence.Kind.KERNEL,
            "kernels",
            kernelCount() + " (ops: " + Words.change(opCount(base), opCount(head)) + ").",
            drawing("The kernels", base, head).stream().toList()));
  }

  /** An op that calls a library has no code of its own to differ. */
  private Optional<Finding> otherOps() {
    Set<Op> own = head.stream().flatMap(group -> group.ops().stream()).collect(toSet());
    List<String> types = changes.onlyInHead().stream().filter(own::contains).map(Op::type).toList();
    String text =
        "It computes "
            + Words.count(types.size(), "op")
            + " that the base does not, or from other operands: "
            + Words.list(ImmutableSet.copyOf(types))
            + ".";
    return types.stream()
        .findFirst()
        .map(
            first ->
                new Finding(
                    Finding.Rank.DIFFERENT_CODE, Evidence.Kind.CODE, first, text, List.of()));
  }

  private Optional<Finding> copies() {
    List<Group> before = base.stream().filter(FusionFindings::onlyMoves).toList();
    List<Group> after = head.stream().filter(FusionFindings::onlyMoves).toList();
    if (after.size() <= before.size()) {
      return Optional.empty();
    }
    String text =
        "It makes an extra copy: it now has "
            + Words.count(after.size(), "kernel")
            + " that only "
            + (after.size() == 1 ? "moves" : "move")
            + " data ("
            + Words.list(names(after))
            + ") where it had "
            + before.size()
            + ".";
    return Optional.of(
        new Finding(
                Finding.Rank.EXTRA_COPY,
                Evidence.Kind.MEMORY,
                "copy",
                text,
                drawing("The kernels, with the copy", base, head).stream().toList())
            .withShare(times.shareOf(names(before), names(after))));
  }

  private String kernelCount() {
    return head.size() == base.size()
        ? "It still runs " + Words.count(head.size(), "kernel")
        : "It now runs " + Words.count(head.size(), "kernel") + " where it ran " + base.size();
  }

  private Optional<Exhibit> drawing(String title, List<Group> before, List<Group> after) {
    return Math.max(opCount(before), opCount(after)) > MAX_OPS_DRAWN || before.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Exhibit.Drawing(
                title,
                new Diagrams(changes.base()).around(before),
                new Diagrams(changes.head()).around(after)));
  }

  private static boolean onlyMoves(Group group) {
    return group.ops().stream().allMatch(op -> MOVES.matcher(op.type()).matches());
  }

  private static List<Group> computing(List<Group> groups) {
    return groups.stream().filter(group -> !onlyMoves(group)).toList();
  }

  private static Multiset<String> types(Group group) {
    return types(List.of(group));
  }

  private static Multiset<String> types(List<Group> groups) {
    return computing(groups).stream()
        .flatMap(group -> group.ops().stream())
        .map(Op::type)
        .filter(type -> !TRIVIAL.matcher(type).matches())
        .collect(toCollection(HashMultiset::create));
  }

  private static int opCount(List<Group> groups) {
    return groups.stream().mapToInt(Group::size).sum();
  }

  private static List<String> names(List<Group> groups) {
    return groups.stream().map(Group::name).toList();
  }
}
