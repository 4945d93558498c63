package dev.benchline.compare.explain;

import static java.util.Comparator.comparingDouble;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.benchline.core.stack.Frame;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Divides the extra time among the functions. */
final class HotSpots {
  /** Less of the extra time than this is not worth a mention. */
  private static final double LEAST_SHARE = 0.1;

  private static final double STANDARD_ERRORS = 3;

  private final TimeBreakdown time;
  private final Map<String, Double> before;
  private final Map<String, Double> after;
  private final Map<String, Double> extra;
  private final SetMultimap<String, String> replaced = HashMultimap.create();

  private HotSpots(TimeBreakdown time) {
    this.time = time;
    this.before = time.base().nanos().by(StackOwners::name);
    this.after = time.head().nanos().by(StackOwners::name);
    this.extra = new HashMap<>(time.extraBy(stack -> true, StackOwners::name));
  }

  /** The largest share comes first. */
  static List<HotSpot> of(TimeBreakdown time) {
    HotSpots spots = new HotSpots(time);
    spots.offsetMovedCode();
    return spots.significant();
  }

  /**
   * A function that only one side has was renamed, split off or inlined. Its extra time is
   * therefore offset by the time saved in its caller, and in that caller's other one-sided callees.
   */
  private void offsetMovedCode() {
    SetMultimap<String, String> families = LinkedHashMultimap.create();
    Map<String, String> parents = new HashMap<>(heaviestCallers(time.base(), this::isOnBothSides));
    parents.putAll(heaviestCallers(time.head(), this::isOnBothSides));
    parents.forEach(
        (function, parent) -> families.put(isOnBothSides(function) ? function : parent, function));
    Multimaps.asMap(families)
        .values()
        .forEach(
            family -> {
              double saved =
                  -family.stream().mapToDouble(this::extraOf).filter(nanos -> nanos < 0).sum();
              double cost =
                  family.stream().mapToDouble(this::extraOf).filter(nanos -> nanos > 0).sum();
              List<String> savers =
                  family.stream().filter(function -> extraOf(function) < -0.1 * cost).toList();
              for (String function : family.stream().filter(one -> extraOf(one) > 0).toList()) {
                replaced.putAll(function, savers);
                extra.put(function, extraOf(function) * Math.max(0, 1 - saved / cost));
              }
            });
  }

  private boolean isOnBothSides(String function) {
    return before.containsKey(function) && after.containsKey(function);
  }

  private double extraOf(String function) {
    return extra.getOrDefault(function, 0.0);
  }

  /**
   * For each owner, the nearest wanted caller under which it spends most; the empty name if there
   * is none.
   */
  private static Map<String, String> heaviestCallers(
      TimeBreakdown.Side side, Predicate<String> wanted) {
    Map<String, String> callers = new HashMap<>();
    side
        .nanos()
        .by(
            stack ->
                List.of(
                    StackOwners.name(stack),
                    StackOwners.callers(stack).filter(wanted).findFirst().orElse("")))
        .entrySet()
        .stream()
        .sorted(Map.Entry.comparingByValue())
        .forEach(call -> callers.put(call.getKey().get(0), call.getKey().get(1)));
    return callers;
  }

  private List<HotSpot> significant() {
    List<String> slower =
        extra.keySet().stream()
            .filter(
                function ->
                    extraOf(function)
                        > STANDARD_ERRORS
                            * time.error(stack -> StackOwners.name(stack).equals(function)))
            .sorted()
            .toList();
    // Where another function got faster, the slower ones have cost more than the whole change.
    double whole = Math.max(time.extraNanos(), slower.stream().mapToDouble(this::extraOf).sum());
    Set<String> taken = new HashSet<>();
    List<HotSpot> spots = new ArrayList<>();
    for (String function : slower) {
      Set<String> hosts =
          extraOf(function) >= LEAST_SHARE * whole && isNoLongerInlined(function)
              ? callersOf(function)
              : Set.of();
      if (!hosts.isEmpty() && !taken.contains(function)) {
        double nanos =
            Sets.difference(Sets.union(Set.of(function), hosts), taken).stream()
                .filter(slower::contains)
                .mapToDouble(this::extraOf)
                .sum();
        spots.add(spot(function, hosts, nanos / whole));
        taken.add(function);
        taken.addAll(hosts);
      }
    }
    slower.stream()
        .filter(function -> !taken.contains(function))
        .forEach(function -> spots.add(spot(function, Set.of(), extraOf(function) / whole)));
    return spots.stream()
        .filter(spot -> spot.share() >= LEAST_SHARE)
        .sorted(comparingDouble(spot -> -spot.share()))
        .toList();
  }

  private HotSpot spot(String function, Set<String> hosts, double share) {
    return new HotSpot(
        function,
        ImmutableSet.<String>builder()
            .add(function)
            .addAll(hosts)
            .addAll(replaced.get(function))
            .build(),
        hosts,
        share);
  }

  /**
   * With no debug information, a function that was inlined cannot be told from one that did not
   * exist.
   */
  private boolean isNoLongerInlined(String function) {
    Predicate<List<Frame>> own =
        stack -> StackOwners.name(stack).equals(function) && StackOwners.frame(stack).isOwn();
    Predicate<List<Frame>> called = own.and(stack -> !StackOwners.frame(stack).isInlined());
    boolean isCalledNow = time.head().nanos().sum(called) > 0.5 * after.getOrDefault(function, 0.0);
    boolean hasLines = time.head().nanos().only(own).frames().anyMatch(Frame::hasLine);
    return isCalledNow
        && time.base().nanos().sum(called) <= 0.1 * before.getOrDefault(function, 0.0)
        && (hasLines
            ? before.containsKey(function) || isInBaseSource(own)
            : replaced.get(function).stream().allMatch(after::containsKey));
  }

  /** A function that is inlined may leave no instruction of its own to be sampled. */
  private boolean isInBaseSource(Predicate<List<Frame>> own) {
    Frame hottest =
        Collections.max(
                time.head().nanos().only(own).by(StackOwners::frame).entrySet(),
                Map.Entry.comparingByValue())
            .getKey();
    String text = SourceLines.text(time.head().probe().source(hottest.file()), hottest.line());
    return CharMatcher.inRange('a', 'z').matchesAnyOf(text)
        && time.base().probe().source(hottest.file()).stream()
            .map(String::strip)
            .anyMatch(text::equals)
        && time.base()
            .nanos()
            .frames()
            .noneMatch(frame -> frame.function().equals(hottest.function()));
  }

  private Set<String> callersOf(String function) {
    Map<String, Double> callers =
        time.head()
            .nanos()
            .only(stack -> StackOwners.name(stack).equals(function))
            .by(stack -> StackOwners.callers(stack).findFirst().orElse(""));
    return ImmutableSortedSet.copyOf(
        Maps.filterEntries(
                callers,
                caller ->
                    before.containsKey(caller.getKey())
                        && caller.getValue() >= LEAST_SHARE * after.getOrDefault(function, 0.0))
            .keySet());
  }
}
