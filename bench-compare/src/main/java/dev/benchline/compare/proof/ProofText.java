package dev.benchline.compare.proof;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.benchline.compare.explain.Proof;
import dev.benchline.compare.paired.Interval;
import dev.benchline.core.Words;
import dev.benchline.core.pair.Delta;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Puts what a search came to into words. {@code all} are the deltas in which the sides differ. */
record ProofText(List<Delta> all) {
  private static final int MOST_LINES = 30;
  private static final int LONGEST_LINE = 200;

  static Proof proof(List<Delta> deltas, TrialRunner.Confirmed confirmed, String patch) {
    return new Proof(
        deltas.get(0).kind().toString(),
        Lists.transform(deltas, ProofText::item),
        rounded(confirmed.share()),
        rounded(confirmed.low()),
        rounded(confirmed.high()),
        patch);
  }

  private static double rounded(double share) {
    return (double) Math.round(1000 * share) / 1000;
  }

  private static Proof.Item item(Delta delta) {
    String text =
        delta.kind() == Delta.Kind.PASS
            ? ""
            : Stream.concat(marked("- ", delta.before()), marked("+ ", delta.after()))
                .collect(joining("\n"));
    return new Proof.Item(delta.name(), delta.line(), text);
  }

  private static Stream<String> marked(String mark, List<String> lines) {
    return Stream.concat(
        lines.stream()
            .limit(MOST_LINES)
            .map(line -> mark + Ascii.truncate(line, LONGEST_LINE, "…")),
        Stream.of(mark + "… and " + Words.count((long) lines.size() - MOST_LINES, "more line"))
            .filter(unused -> lines.size() > MOST_LINES));
  }

  static String name(Delta delta) {
    return delta.kind() == Delta.Kind.FLAG && delta.after().isEmpty()
        ? "the removal of " + delta.name()
        : delta.kind() == Delta.Kind.PASS ? "the pass " + delta.name() : item(delta).place();
  }

  static String names(Collection<Delta> deltas) {
    return Words.list(deltas.stream().map(ProofText::name).toList());
  }

  /** {@code remark} follows the first sentence. */
  String proved(List<Delta> deltas, TrialRunner.Confirmed confirmed, String remark) {
    Delta first = deltas.get(0);
    String action =
        first.kind() == Delta.Kind.PASS
            ? "Switching off " + name(first) + " (" + first.before().get(0) + ")"
            : "Undoing "
                + names(deltas)
                + (deltas.size() > 1 ? " together" : all.size() > 1 ? " alone" : "");
    return action
        + " gives back "
        + Words.percent(confirmed.share())
        + " of that ("
        + Words.percent(confirmed.low())
        + " to "
        + Words.percent(confirmed.high())
        + ")."
        + remark
        + (first.kind() == Delta.Kind.PASS
            ? ""
            : rest(
                all.stream().filter(delta -> !deltas.contains(delta)).toList(), confirmed.rest()));
  }

  private static String rest(List<Delta> others, Interval rest) {
    if (others.isEmpty()) {
      return "";
    }
    boolean isOne = others.size() == 1;
    String subject =
        " The other " + (isOne ? noun(others) : Words.count(others.size(), noun(others)));
    double change = Math.expm1(rest.estimate());
    return (rest.low() <= 0 && rest.high() >= 0) || Math.abs(change) < 0.01
        ? subject + (isOne ? " costs" : " cost") + " nothing that can be measured."
        : subject
            + (change > 0 ? " cost" : " save")
            + (isOne ? "s " : " ")
            + Words.percent(Math.abs(change))
            + ".";
  }

  private static String noun(List<Delta> deltas) {
    return deltas.stream().allMatch(delta -> delta.kind() == Delta.Kind.EDIT)
        ? "hunk"
        : deltas.stream().allMatch(delta -> delta.kind() == Delta.Kind.FLAG) ? "setting" : "part";
  }

  String unproved(String reason, List<Delta> left) {
    return "Nothing is proved: "
        + reason
        + "."
        + (all.isEmpty()
            ? ""
            : " Of "
                + Words.count(all.size(), noun(all))
                + ", the trials ruled out "
                + (all.size() - left.size())
                + "."
                + (left.isEmpty() ? "" : " That leaves " + names(left) + "."));
  }
}
