package dev.benchline.compare.explain;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.benchline.core.Words;
import dev.benchline.core.stack.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Says in which call, functions and lines the extra time was measured.
 *
 * @param changed is asked for only if a call is to blame
 */
record HotSpotFindings(
    TimeBreakdown time,
    List<HotSpot> spots,
    Optional<BlamedCall> blamed,
    Supplier<ChangedCode> changed,
    boolean isBuiltByProject) {
  private static final Pattern COLLECTOR =
      Pattern.compile("runtime\\.(gc[A-Z].*|bgsweep|bgscavenge)");
  private static final int MOST_SPOTS = 5;
  private static final int MOST_LINES = 3;
  private static final double NEARLY_ALL = 0.85;
  private static final double MOST = 0.5;
  private static final double NOTABLE = 0.15;

  List<Finding> all() {
    List<Finding> findings = new ArrayList<>();
    blamed
        .filter(call -> spots.stream().noneMatch(this::isBlamed))
        .map(this::of)
        .ifPresent(findings::add);
    spots.stream().limit(MOST_SPOTS).forEach(spot -> findings.add(of(spot, findings.isEmpty())));
    if (findings.isEmpty()) {
      findings.add(
          new Finding(
              Finding.Rank.ASIDE,
              Evidence.Kind.FUNCTION,
              "profile",
              "No function stands out from the noise of the profiles.",
              List.of(FlameGraphs.of(time))));
    } else if (isBuiltByProject) {
      howToGetLines()
          .map(advice -> new Finding(Finding.Rank.ASIDE, Evidence.Kind.CODE, "lines", advice))
          .ifPresent(findings::add);
    }
    return findings;
  }

  private boolean isBlamed(HotSpot spot) {
    return spot.share() >= MOST
        && blamed.filter(call -> call.function().equals(spot.function())).isPresent();
  }

  private Finding of(BlamedCall call) {
    double collecting =
        time.extraBy(
                    stack ->
                        stack.stream().noneMatch(Frame::isOwn)
                            && stack.stream()
                                .anyMatch(frame -> COLLECTOR.matcher(frame.function()).matches()),
                    stack -> "")
                .getOrDefault("", 0.0)
            / time.extraNanos();
    String where =
        collecting < NOTABLE
            ? "in " + call.function() + " and what it calls"
            : "in "
                + call.function()
                + " and what it calls (with "
                + Words.percent(collecting)
                + " more in collecting garbage)";
    return place(
        call.function(),
        call.share(),
        where + changed.get().clause(call, true),
        List.of(FlameGraphs.of(time)));
  }

  private Finding of(HotSpot spot, boolean isFirst) {
    SourceLines lines = new SourceLines(time, spot);
    List<Exhibit> exhibits = new ArrayList<>();
    lines.exhibit(spot.function()).ifPresent(exhibits::add);
    if (isFirst) {
      exhibits.add(FlameGraphs.of(time));
    }
    String clause =
        isBlamed(spot) && spot.formerHosts().isEmpty()
            ? changed.get().clause(blamed.orElseThrow(), false)
            : "";
    return place(spot.function(), spot.share(), where(spot, lines.parts()) + clause, exhibits);
  }

  private Finding place(String function, double share, String where, List<Exhibit> exhibits) {
    String text =
        Words.percent(share)
            + " of the extra time"
            + (time.isSimulated() ? ", by Callgrind's estimate," : "")
            + " is "
            + where
            + ".";
    return new Finding(Finding.Rank.PLACE, Evidence.Kind.FUNCTION, function, text, exhibits)
        .withShare(share);
  }

  private String where(HotSpot spot, Map<String, Double> lines) {
    if (spot.function().equals(Frame.WAITING.function())) {
      return "spent waiting, with a processor idle";
    } else if (!spot.formerHosts().isEmpty()) {
      return "in "
          + spot.function()
          + " and the code that calls it; "
          + spot.function()
          + (lines.isEmpty() ? " is new, or" : " is")
          + " no longer inlined into "
          + Words.list(spot.formerHosts());
    }
    Map<String, Double> callees =
        Maps.filterValues(time.extraBy(spot::owns, StackOwners::callee), nanos -> nanos > 0);
    double all = callees.values().stream().mapToDouble(Double::doubleValue).sum();
    List<String> libraries =
        callees.entrySet().stream()
            .filter(callee -> !callee.getKey().isEmpty() && callee.getValue() >= NOTABLE * all)
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .map(Map.Entry::getKey)
            .toList();
    return "in "
        + spot.function()
        + (libraries.isEmpty() ? "" : " and its calls of " + Words.list(libraries))
        + at(lines);
  }

  private static String at(Map<String, Double> lines) {
    List<String> leading = new ArrayList<>();
    double covered = 0;
    for (Map.Entry<String, Double> line : Iterables.limit(lines.entrySet(), MOST_LINES)) {
      if (covered < NEARLY_ALL && line.getValue() >= NOTABLE) {
        leading.add(line.getKey());
        covered += line.getValue();
      }
    }
    return covered < MOST
        ? ""
        : (covered < NEARLY_ALL ? ", mostly at " : ", at ") + Words.list(leading);
  }

  private Optional<String> howToGetLines() {
    Set<Frame> frames = time.head().nanos().frames().collect(Collectors.toSet());
    if (frames.stream().noneMatch(Frame::isOwn) || frames.stream().anyMatch(Frame::hasLine)) {
      return Optional.empty();
    } else if (frames.stream().anyMatch(frame -> frame.function().startsWith("runtime."))) {
      return Optional.of("For lines of source, install llvm-addr2line, and link without -w.");
    } else if (frames.stream()
        .anyMatch(
            frame -> frame.function().matches("<?(core|alloc|criterion|std::(rt|sys\\w*))::.*"))) {
      return Optional.of("For lines of source, set debug = 1 in Cargo's profile.");
    }
    return Optional.of("For lines of source, build with -g.");
  }
}
