package dev.benchline.runner.cluster;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Shard;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Workbench;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Slurm's commands, for the tasks of one submission. */
final class Slurm {
  private final Submission submission;
  private final Workbench bench;

  Slurm(Submission submission, Workbench bench) {
    this.submission = submission;
    this.bench = bench;
    if (bench.find("sbatch", Variant.PLAIN).isEmpty()) {
      throw new BenchlineException(
          "sbatch is not on PATH; run this on a machine that can submit to Slurm, or use --shard with another scheduler");
    }
  }

  /** Returns the id of the job array. */
  String submit(List<Shard> shards, SlurmOptions more) {
    String indices =
        shards.equals(submission.shards())
            ? "1-" + shards.size()
            : shards.stream().map(shard -> Integer.toString(shard.index())).collect(joining(","));
    try {
      return ask(
              "sbatch",
              ImmutableList.<String>builder()
                  .add("--parsable", "--array=" + indices)
                  .addAll(submission.sbatchArguments(more))
                  .build())
          .strip();
    } catch (BenchmarkFailure e) {
      throw new BenchlineException("Slurm did not take the job: " + complaint(e), e);
    }
  }

  /** By index. Slurm forgets a task some minutes after its end. */
  Map<Integer, Task> tasks() throws BenchmarkFailure {
    return Task.latestIn(
        ask(
            "squeue",
            List.of(
                "--noheader",
                "--all",
                "--array",
                "--states=all",
                "--name=" + submission.jobName(),
                "--format=" + Task.FORMAT)));
  }

  void cancel() throws BenchmarkFailure {
    ask("scancel", List.of("--name=" + submission.jobName()));
  }

  /** What the program said, without its long command line. */
  static String complaint(BenchmarkFailure failure) {
    String message = String.valueOf(failure.getMessage()).strip();
    int said = Math.max(message.indexOf("\nsbatch: "), message.indexOf("\nslurm_"));
    return message.substring(said + 1);
  }

  @CanIgnoreReturnValue
  private String ask(String program, List<String> arguments) throws BenchmarkFailure {
    // Defaults that a user has set for these commands would hide tasks, or wait for an answer.
    List<String> unset =
        System.getenv().keySet().stream()
            .filter(name -> name.matches("(SQUEUE|SCANCEL)_.*|SBATCH_WAIT"))
            .flatMap(name -> Stream.of("-u", name))
            .toList();
    return bench.ask(
        Command.of(List.of("env"), Map.of()).then(unset).then(List.of(program)).then(arguments));
  }
}
