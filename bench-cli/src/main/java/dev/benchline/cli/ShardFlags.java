package dev.benchline.cli;

import com.google.common.collect.Maps;
import dev.benchline.cli.config.Project;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.review.ReviewInputs;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Shard;
import dev.benchline.runner.measure.Suite;
import dev.benchline.runner.shard.Durations;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that spread a suite over several machines. */
final class ShardFlags {
  @Option(
      names = "--shard",
      paramLabel = "I/N",
      description =
          "Take only the I-th of N parts of the suite, from 1. \"record\", \"show\" and \"comment\" join the saved parts.")
  @Nullable String shard;

  @Option(
      names = "--durations",
      paramLabel = "FILE",
      description = "Earlier results, to balance the shards by time. All need the same file.")
  @Nullable String durations;

  @CommandLine.Spec(CommandLine.Spec.Target.MIXEE)
  CommandLine.Model.CommandSpec command;

  @Mixin SlurmFlags slurm = new SlurmFlags(() -> new TypedCommand(command));

  /** Checks the flags, so that a slip is not found only after a wait in the queue. */
  boolean goesToSlurm(SuiteFlags suiteFlags, Context context, Project project) {
    slurm.check(shard != null);
    if (slurm.isUsed() && !slurm.isCollecting()) {
      narrow(suiteFlags.suite(context, project), context, project);
    }
    return slurm.isUsed();
  }

  /** The suite, or the shard of it. */
  Suite narrow(Suite suite, Context context, Project project) {
    if (durations != null && shard == null && !slurm.isUsed()) {
      throw new BenchlineException("--durations balances shards, so it needs --shard or --slurm");
    }
    Durations earlier = durations == null ? Durations.NONE : read(durations, context, project);
    return shard == null ? suite : suite.shard(Shard.parse(shard), earlier);
  }

  private static Durations read(String typed, Context context, Project project) {
    ReviewInputs earlier =
        ReviewInputs.read(
            List.of(typed), new InputFlags().inputs(context, project), project.store());
    Map<Series, Duration> spent = new HashMap<>();
    earlier.runs().forEach(file -> spent.putAll(Durations.spentIn(file.content())));
    earlier
        .paired()
        .forEach(
            file ->
                spent.putAll(Maps.transformValues(file.content().trails(), AbResult.Trail::spent)));
    return new Durations(spent);
  }
}
