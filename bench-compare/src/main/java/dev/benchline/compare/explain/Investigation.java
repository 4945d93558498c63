package dev.benchline.compare.explain;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.inject.TypeLiteral;
import dev.benchline.compare.graph.FusionChanges;
import dev.benchline.compare.pass.CaptureChanges;
import dev.benchline.compare.pass.Divergences;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.pair.Delta;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Looks into the two sides of one benchmark. Each part is captured when it is first needed, and one
 * that fails leaves a gap.
 */
final class Investigation {
  private final SideInspector.Both sides;
  private final Series timing;
  private final Comparisons all;
  private final Extensions extensions;
  private final Set<String> gaps = new LinkedHashSet<>();
  private final Supplier<SideDifferences> origin;
  private final Supplier<KernelTimes> kernels;
  private final Supplier<Optional<FusionChanges>> fusions;
  private final Supplier<Optional<Divergences>> divergences;
  private final Supplier<Optional<CodeChanges>> code;
  private final Supplier<Optional<TimeBreakdown>> time;
  private final Supplier<List<HotSpot>> spots;
  private final Supplier<Optional<BlamedCall>> blamedCall;
  private final Supplier<ChangedCode> changedCode;
  private final Supplier<Optional<CodeChanges>> hotCode;
  private final Map<CompilerCapture.Part, Optional<CaptureChanges>> captures =
      new EnumMap<>(CompilerCapture.Part.class);
  private boolean timingExplained;

  Investigation(
      SideInspector.Both sides,
      Supplier<List<Delta>> deltas,
      Series timing,
      Comparisons all,
      Extensions extensions) {
    this.extensions = extensions;
    this.sides = sides;
    this.timing = timing;
    this.all = all;
    origin =
        Suppliers.memoize(() -> new SideDifferences(sides.base().setup(), sides.head().setup()));
    kernels =
        Suppliers.memoize(
            () ->
                attempt(
                        "the kernel times",
                        () ->
                            Optional.of(
                                KernelTimes.of(sides.base().profiles(), sides.head().profiles())))
                    .orElse(KernelTimes.NONE));
    fusions =
        Suppliers.memoize(
            () ->
                attempt(
                    "the fusion groups",
                    () -> captured(CompilerCapture.Part.GRAPH).flatMap(CaptureChanges::fusions)));
    divergences =
        Suppliers.memoize(
            () ->
                attempt(
                    "the IR",
                    () -> captured(CompilerCapture.Part.IR).flatMap(CaptureChanges::divergences)));
    code = Suppliers.memoize(() -> attempt("the final code", this::readCode));
    time = Suppliers.memoize(() -> attempt("where the time goes", this::measureTime));
    spots = Suppliers.memoize(() -> time().map(HotSpots::of).orElse(List.of()));
    blamedCall =
        Suppliers.memoize(() -> time().flatMap(measured -> BlamedCall.of(measured, spots())));
    changedCode =
        Suppliers.memoize(
            () ->
                new ChangedCode(
                    attempt("the diff", () -> Optional.of(deltas.get())).orElse(List.of()),
                    time().orElseThrow()));
    hotCode =
        Suppliers.memoize(
            () ->
                attempt(
                    "the final code",
                    () ->
                        leadingSpot()
                            .map(spot -> CodeChanges.of(spot, time().orElseThrow()))
                            .filter(CodeChanges::isMachineCode)));
  }

  private Optional<CodeChanges> readCode() {
    String entry = origin().entry();
    return sides
        .base()
        .executable()
        .flatMap(
            base ->
                sides.head().executable().map(head -> CodeChanges.disassembled(base, head, entry)))
        .or(
            () ->
                captured(CompilerCapture.Part.CODE)
                    .map(captures -> CodeChanges.captured(captures, entry)));
  }

  /** A backend's own profile knows its kernels, which a sampler cannot name. */
  private Optional<TimeBreakdown> measureTime() {
    Optional<Comparison> row =
        all.rows().stream()
            .filter(one -> one.series().isTime() && one.series().label().equals(timing.label()))
            .findFirst();
    return !kernels().equals(KernelTimes.NONE)
        ? Optional.empty()
        : row.flatMap(
            slower ->
                sides
                    .base()
                    .probe()
                    .flatMap(
                        base ->
                            sides
                                .head()
                                .probe()
                                .map(head -> TimeBreakdown.measure(base, head, slower))));
  }

  Explanation explain(Comparison row) {
    Series series = row.series();
    origin.get().requireAsMeasured(row);
    List<Finding> findings = new ArrayList<>();
    extensions
        .named(TypeLiteral.get(EvidenceFinder.class))
        .forEach(
            (name, finder) ->
                attempt(name, () -> Optional.of(finder.find(new Regression(row, this))))
                    .ifPresent(findings::addAll));
    Explanation explanation =
        new EvidenceRanking(
                findings,
                origin.get(),
                series.isTime(),
                isOnDevice(),
                series.isTime() ? blamedCall().map(BlamedCall::function) : Optional.empty(),
                series.isTime() && leadingSpot().isEmpty() ? code.get() : Optional.empty())
            .explanation(List.copyOf(gaps));
    // The timing's explanation has the same exhibits.
    boolean repeats = timingExplained && !series.metric().equals(Series.COMPILE_TIME);
    timingExplained |= series.isTime();
    return repeats
        ? explanation.withEvidence(
            Lists.transform(explanation.evidence(), one -> one.showing(List.of())))
        : explanation;
  }

  boolean isOnDevice() {
    return sides.base().isOnDevice() && sides.head().isOnDevice();
  }

  List<Finding> onDevice() {
    return isOnDevice() ? new GpuFindings(this, sides).all() : List.of();
  }

  SideDifferences origin() {
    return origin.get();
  }

  KernelTimes kernels() {
    return kernels.get();
  }

  Optional<TimeBreakdown> time() {
    return time.get();
  }

  List<HotSpot> spots() {
    return spots.get();
  }

  /** A collector's time is only the effect of a call that allocates, so it gives way to that. */
  Optional<HotSpot> leadingSpot() {
    return spots().stream()
        .findFirst()
        .filter(spot -> spot.share() >= EvidenceRanking.LEADING_SHARE)
        .filter(
            spot ->
                blamedCall()
                    .map(BlamedCall::function)
                    .orElse(spot.function())
                    .equals(spot.function()));
  }

  Optional<BlamedCall> blamedCall() {
    return blamedCall.get();
  }

  /** Only where there is a profile. */
  ChangedCode changedCode() {
    return changedCode.get();
  }

  Optional<CodeChanges> hotCode() {
    return hotCode.get();
  }

  Optional<FusionChanges> fusions() {
    return fusions.get();
  }

  Optional<Divergences> divergences() {
    return divergences.get();
  }

  Optional<CodeChanges> code() {
    return code.get();
  }

  SizeAndMemoryFindings figures() {
    return new SizeAndMemoryFindings(timing, all);
  }

  Optional<CaptureChanges> captured(CompilerCapture.Part part) {
    if (!captures.containsKey(part)) {
      captures.put(
          part,
          sides
              .base()
              .capture(part)
              .flatMap(
                  base ->
                      sides
                          .head()
                          .capture(part)
                          .map(head -> new CaptureChanges(base, head, extensions))));
    }
    return captures.get(part);
  }

  /**
   * The dumps are those of a compiler under development, so a reader may also fail in ways that it
   * does not foresee.
   */
  <T> Optional<T> attempt(String what, Supplier<Optional<T>> step) {
    try {
      return step.get();
    } catch (Cancelled e) {
      throw e;
    } catch (RuntimeException e) {
      String reason =
          e instanceof BenchlineException ? String.valueOf(e.getMessage()) : e.toString();
      gaps.add(what + " (" + reason.lines().limit(2).collect(joining(": ")) + ")");
      return Optional.empty();
    }
  }
}
