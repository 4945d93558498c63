package dev.benchline.core.result;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import dev.benchline.core.Internal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Puts the shards of a suite together again. */
public final class Shards {
  private static final String STRANGERS =
      "some shards do not belong together: all need the same revision, benchmarks, backends, number of shards and --durations";

  private Shards() {}

  /**
   * The runs, with the shards of each split as one. Each measurement keeps its own machine. A run
   * that lacks a shard is {@linkplain Run#interrupted interrupted}, has a warning that names it,
   * and can be joined with it later.
   */
  public static List<Run> joined(List<Run> runs) {
    return joined(runs, run -> run, (parts, whole) -> whole);
  }

  /**
   * Joins results of any kind.
   *
   * @param runOf the run that says which shard a result is
   * @param join gets the parts, of which the later count, and their runs joined
   */
  @Internal
  public static <T> List<T> joined(
      List<T> results, Function<T, Run> runOf, BiFunction<List<T>, Run, T> join) {
    ListMultimap<Object, T> groups = MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (T result : Lists.reverse(results)) {
      Run run = runOf.apply(result);
      groups.put(
          Coverage.isSharded(run)
              ? List.of(run.revision().id(), Coverage.of(run).split())
              : new Object(),
          result);
    }
    List<List<T>> oldestFirst = Lists.reverse(List.copyOf(Multimaps.asMap(groups).values()));
    boolean strangers =
        oldestFirst.stream()
                .map(group -> Lists.transform(group, runOf::apply))
                .filter(
                    group -> Coverage.isSharded(group.get(0)) && coverage(group).gaps().isPresent())
                .count()
            > 1;
    List<T> joined = new ArrayList<>();
    for (List<T> group : oldestFirst) {
      List<T> parts =
          group.stream()
              .distinct()
              .sorted(
                  comparing(
                      runOf,
                      comparing((Run run) -> !run.interrupted())
                          .thenComparing(Run::started)
                          .thenComparing(Run::id)))
              .toList();
      List<Run> runs = parts.stream().map(runOf).toList();
      joined.add(
          Coverage.isSharded(runs.get(0))
              ? join.apply(parts, whole(runs, strangers))
              : parts.get(0));
    }
    return joined;
  }

  private static Coverage coverage(List<Run> parts) {
    return parts.stream().map(Coverage::of).reduce(Coverage::with).orElseThrow();
  }

  private static Run whole(List<Run> parts, boolean strangers) {
    Coverage coverage = coverage(parts);
    Set<String> warnings = new LinkedHashSet<>();
    for (Run part : parts) {
      warnings.addAll(part.warnings());
      Coverage.of(part).gaps().ifPresent(warnings::remove);
    }
    warnings.remove(STRANGERS);
    coverage
        .gaps()
        .ifPresent(gaps -> warnings.addAll(strangers ? List.of(gaps, STRANGERS) : List.of(gaps)));
    warnings.addAll(doubts(parts));

    Run merged = Run.merge(parts);
    Run.Builder whole =
        parts.size() == 1
            ? merged.toBuilder()
            : merged.derived(parts.stream().map(Run::id).collect(joining("\n")));
    return whole
        .started(Collections.min(Lists.transform(parts, Run::started)))
        .interrupted(coverage.gaps().isPresent())
        .revision(
            parts.stream()
                .map(Run::revision)
                .filter(Revision::dirty)
                .findFirst()
                .orElse(merged.revision()))
        .machine(commonestMachine(parts))
        .toolchains(parts.stream().flatMap(part -> part.toolchains().stream()).distinct().toList())
        .settings(coverage.writtenInto(merged.settings()))
        .measurements(
            merged.measurements().stream()
                .sorted(comparing(one -> one.series().benchmark()))
                .toList())
        .warnings(warnings)
        .build();
  }

  private static Machine commonestMachine(List<Run> parts) {
    Multiset<String> names =
        HashMultiset.create(Lists.transform(parts, part -> part.machine().name()));
    return Collections.max(
        Lists.transform(parts, Run::machine),
        comparingInt((Machine machine) -> names.count(machine.name()))
            .thenComparing(Machine::name));
  }

  private static List<String> doubts(List<Run> parts) {
    List<String> doubts = new ArrayList<>();
    Set<Shard> seen = new HashSet<>();
    SetMultimap<String, String> hardware = TreeMultimap.create();
    SetMultimap<String, String> compilers = TreeMultimap.create();
    for (Run part : parts) {
      Coverage.shardOf(part)
          .filter(shard -> !part.interrupted() && !seen.add(shard))
          .ifPresent(
              shard ->
                  doubts.add("shard " + shard + " was measured more than once; the latest counts"));
      for (Toolchain used : part.toolchains()) {
        compilers.put(used.backend() + " " + used.variant(), used.version());
        part.measurements().stream()
            .filter(
                one ->
                    one.series().backend().equals(used.backend())
                        && one.series().variant().equals(used.variant()))
            .findFirst()
            .ifPresent(
                one ->
                    hardware.put(
                        one.machine() + " (" + one.series().build() + ")",
                        (part.machine().cores()
                                + " cores of "
                                + part.machine().processor()
                                + " "
                                + used.device())
                            .strip()));
      }
    }
    Maps.filterValues(hardware.asMap(), kinds -> kinds.size() > 1)
        .forEach(
            (name, kinds) ->
                doubts.add(
                    "unlike machines share the name "
                        + name
                        + ", and so their series: "
                        + String.join("; ", kinds)
                        + ". Without a chosen name they are kept apart"));
    Maps.filterValues(compilers.asMap(), versions -> versions.size() > 1)
        .forEach(
            (build, versions) ->
                doubts.add(
                    "the shards had different compilers for "
                        + build.strip()
                        + ": "
                        + String.join("; ", versions)));
    return doubts;
  }
}
