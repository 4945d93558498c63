package dev.benchline.compare.explain;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.benchline.compare.gpu.Cause;
import dev.benchline.compare.gpu.KernelChange;
import dev.benchline.compare.gpu.Roofline;
import dev.benchline.core.Internal;
import dev.benchline.core.gpu.Counter;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.core.gpu.SourceLine;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** The causes of a slower kernel on a GPU, as evidence. */
@Internal
public final class GpuEvidence {
  static final String NO_CAUSE = "No cause stands out in its counters.";

  private static final int MOST_LINES = 60;
  private static final int MOST_LINE_LENGTH = 300;

  private GpuEvidence() {}

  /** For two recordings. The first piece says in which kernel the time is. */
  public static Explanation of(KernelChange change) {
    List<Evidence> causes = Lists.transform(findings(change, 1), Finding::evidence);
    Evidence first =
        causes.isEmpty()
            ? new Evidence(
                Evidence.Kind.KERNEL,
                change.function(),
                change.base().isEmpty() ? "" : NO_CAUSE,
                OptionalDouble.empty(),
                exhibits(change))
            : causes.get(0);
    String text = (change.sentence() + " " + first.text()).strip();
    return new Explanation(
        text,
        Stream.concat(
                Stream.of(
                    new Evidence(
                        first.kind(), first.name(), text, first.share(), first.exhibits())),
                causes.stream().skip(1))
            .toList(),
        change.hasCounts()
            ? List.of()
            : List.of(
                "local memory, atomics, precision, tensor cores and plain work (export the raw page too, from a run with --set full)"));
  }

  /** {@code share} is the kernel's own share of all the extra time. */
  static List<Finding> findings(KernelChange change, double share) {
    List<Finding> findings = new ArrayList<>();
    for (KernelChange.Share one : change.causes()) {
      findings.add(
          finding(one.cause(), change.function(), findings.isEmpty() ? exhibits(change) : List.of())
              .withShare(share * one.share()));
    }
    return findings;
  }

  static Finding finding(Cause cause, String kernel, List<Exhibit> exhibits) {
    return new Finding(
        Finding.Rank.ON_DEVICE,
        Evidence.Kind.valueOf(cause.mechanism().name()),
        kernel,
        cause.text(),
        exhibits);
  }

  static List<Exhibit> exhibits(KernelChange change) {
    if (change.base().isEmpty()) {
      return List.of();
    }
    KernelLaunch base = KernelChange.typical(change.base());
    KernelLaunch head = KernelChange.typical(change.head());
    List<Exhibit> exhibits = new ArrayList<>();
    if (!head.lines().isEmpty()) {
      exhibits.add(
          new Exhibit.HotLines(
              "Where the warps of " + change.function() + " wait", lines(base), lines(head)));
    }
    Roofline.of(base)
        .ifPresent(
            before ->
                Roofline.of(head)
                    .ifPresent(
                        after ->
                            exhibits.add(
                                new Exhibit.Roof(
                                    "Roofline of " + change.function(), before, after))));
    return exhibits;
  }

  /** A line has the share of the launch that it has of the warps' samples. */
  private static List<Exhibit.HotLines.Line> lines(KernelLaunch launch) {
    List<SourceLine> own = launch.lines().stream().filter(SourceLine::isOwn).toList();
    List<SourceLine> shown = own.isEmpty() ? launch.lines() : own;
    double samples =
        Math.max(1, shown.stream().mapToDouble(line -> line.count(Counter.STALLS)).sum());
    return shown.stream()
        .sorted(comparingDouble(line -> -line.count(Counter.STALLS)))
        .limit(MOST_LINES)
        .sorted(comparing(SourceLine::file).thenComparingInt(SourceLine::number))
        .map(
            line ->
                new Exhibit.HotLines.Line(
                    line.file(),
                    line.number(),
                    Ascii.truncate(line.text(), MOST_LINE_LENGTH, "…"),
                    launch.nanos() * line.count(Counter.STALLS) / samples,
                    Strings.emptyToNull(line.stall())))
        .toList();
  }
}
