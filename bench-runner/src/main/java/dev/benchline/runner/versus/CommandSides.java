package dev.benchline.runner.versus;

import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Machine;
import dev.benchline.core.result.Run;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.process.Locks;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Typed commands as the two sides of a comparison. */
public record CommandSides(Run base, Run head, List<PairedBenchmark> benchmarks, JobContext job)
    implements Sides {
  /**
   * Hands the sides to {@code comparison} while the machine is locked for it. In each of {@code
   * groups}, the first command is the base of the others.
   */
  public static <T> T compare(
      List<List<TimedCommand>> groups,
      CommandSettings settings,
      Machine machine,
      JobContext job,
      Function<Sides, T> comparison) {
    try (CommandTimer timer = new CommandTimer(settings, job);
        Locks.Held measuring = job.machineLock().forMeasuring(Set.of())) {
      Supplier<Run> side =
          () ->
              Run.startedAt(job.environment().clock().instant())
                  .machine(machine)
                  .settings(Map.of(Run.OF_TYPED_COMMANDS, "true"))
                  .build();
      List<PairedBenchmark> pairs =
          groups.stream()
              .flatMap(
                  group ->
                      group.stream()
                          .skip(1)
                          .<PairedBenchmark>map(
                              head ->
                                  new PairedCommands(group.get(0), head, timer, machine.name())))
              .toList();
      return comparison.apply(new CommandSides(side.get(), side.get(), pairs, job));
    }
  }

  @Override
  public Redaction redaction() {
    return job.redaction();
  }

  @Override
  public void abort() {
    job.children().cancel();
  }

  @Override
  public boolean isAborted() {
    return job.children().isCancelled();
  }
}
