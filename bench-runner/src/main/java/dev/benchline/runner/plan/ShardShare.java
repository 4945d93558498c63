package dev.benchline.runner.plan;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.TreeMultiset;
import dev.benchline.core.Hashes;
import dev.benchline.core.Progress;
import dev.benchline.core.result.Coverage;
import dev.benchline.core.result.Shard;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.shard.Split;
import dev.benchline.runner.source.Checkout;
import dev.benchline.runner.source.SuiteOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One shard's share of what any side of a job has. */
public final class ShardShare implements Share {
  private final Shard shard;
  private final Map<String, Split.Work> programs = new HashMap<>();
  private final Split split;
  private final String splitId;

  private ShardShare(Shard shard, SuiteOptions suite, List<Plan> sides) {
    this.shard = shard;
    List<Case> cases = sides.stream().flatMap(plan -> plan.cases().stream()).toList();
    Map<String, Multiset<String>> datasets = new HashMap<>();
    cases.forEach(
        one ->
            datasets
                .computeIfAbsent(one.program().name(), unused -> TreeMultiset.create())
                .add(one.series().label()));
    Set<String> indivisible =
        sides.stream().flatMap(Plan::indivisible).collect(toCollection(HashSet::new));
    sides.forEach(
        plan -> plan.unreadable().keySet().forEach(series -> indivisible.add(series.benchmark())));
    indivisible.forEach(
        name -> datasets.computeIfAbsent(name, unused -> TreeMultiset.create()).add(name));
    // The first dataset's shard reports the build, so it is one that the most sides and variants
    // have.
    datasets.forEach(
        (name, labels) ->
            programs.put(
                name,
                new Split.Work(
                    name,
                    Multisets.copyHighestCountFirst(labels).elementSet().asList(),
                    !indivisible.contains(name))));
    split = new Split(programs.values(), shard.count(), suite.durations);
    List<String> builds =
        cases.stream().map(one -> one.series().build()).distinct().sorted().toList();
    splitId = Hashes.of(split.hash(), shard.count(), builds).substring(0, 16);
  }

  public static Share of(List<Checkout> sides, Backends backends) {
    SuiteOptions suite = sides.get(0).suite();
    Progress progress = sides.get(0).job().progress();
    Shard shard = suite.shard;
    if (shard == null) {
      return ALL;
    }
    ShardShare share =
        new ShardShare(shard, suite, sides.stream().map(side -> new Plan(side, backends)).toList());
    if (share.split.ignoresDurations()) {
      progress.note(
          "warning: the durations are of none of these benchmarks, so the shards are balanced by count");
    }
    List<String> all =
        share.programs.values().stream().flatMap(work -> work.datasets().stream()).toList();
    progress.note(
        "Shard "
            + shard
            + " has "
            + all.stream().filter(share::has).count()
            + " of the "
            + all.size()
            + " datasets");
    return share;
  }

  @Override
  public boolean has(String dataset) {
    return split.shardOf(dataset) == shard.index();
  }

  @Override
  public boolean reportsBuildOf(String program) {
    Split.Work work = programs.get(program);
    return work != null && has(work.datasets().get(0));
  }

  @Override
  public boolean isPartOfMore() {
    return !programs.isEmpty();
  }

  @Override
  public Map<String, String> settings() {
    return Coverage.settings(shard, splitId);
  }
}
