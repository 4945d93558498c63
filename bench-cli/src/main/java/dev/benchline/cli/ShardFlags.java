package dev.benchline.cli;

import dev.benchline.app.SuiteRequest;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Shard;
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

  /**
   * Fills a request for the whole suite or a shard of it. Under Slurm it checks the flags, so that
   * a slip is not found only after a wait in the queue.
   */
  void fill(SuiteRequest<?> request, SuiteFlags suiteFlags, Context context) {
    slurm.check(shard != null);
    if (durations != null && shard == null && !slurm.isUsed()) {
      throw new BenchlineException("--durations balances shards, so it needs --shard or --slurm");
    }
    if (!slurm.isCollecting()) {
      suiteFlags.fill(request.shard(shard == null ? null : Shard.parse(shard), durations), context);
      if (slurm.isUsed()) {
        context.benchline().check(request);
      }
    }
  }
}
