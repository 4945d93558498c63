package dev.benchline.runner.cluster;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Shard;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.JobContext;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Slurm's commands, for the tasks of one submission. */
final class Slurm {
  private final Submission submission;
  private final JobContext job;

  Slurm(Submission submission, JobContext job) {
    this.submission = submission;
    this.job = job;
    if (job.find("sbatch", Variant.PLAIN).isEmpty()) {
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
      String answer =
          ask(
              "sbatch",
              ImmutableList.<String>builder()
                  .add("--parsable", "--array=" + indices)
                  .addAll(submission.sbatchArguments(more))
                  .build());
      // With --clusters, the answer is "JOB;CLUSTER".
      List<String> parts =
          Splitter.on(';')
              .trimResults()
              .splitToList(Streams.findLast(answer.strip().lines()).orElse(""));
      parts.stream().skip(1).findFirst().ifPresent(submission::addCluster);
      return String.join(" on the cluster ", parts);
    } catch (BenchmarkFailure e) {
      throw new BenchlineException("Slurm did not take the job: " + complaint(e), e);
    }
  }

  /** By index. Slurm forgets a task some minutes after its end. */
  Map<Integer, Task> tasks() throws BenchmarkFailure {
    return Task.latestIn(
        askOfTasks(
            "squeue", "--noheader", "--all", "--array", "--states=all", "--format=" + Task.FORMAT));
  }

  void cancel() throws BenchmarkFailure {
    askOfTasks("scancel");
  }

  /** One cluster at a time, since {@code scancel} takes no list. */
  @CanIgnoreReturnValue
  private String askOfTasks(String program, String... arguments) throws BenchmarkFailure {
    List<String> words = Lists.asList("--name=" + submission.jobName(), arguments);
    if (submission.clusters().isEmpty()) {
      return ask(program, words);
    }
    StringJoiner answers = new StringJoiner("\n");
    for (String cluster : submission.clusters()) {
      answers.add(
          ask(
              program,
              ImmutableList.<String>builder().add("--clusters=" + cluster).addAll(words).build()));
    }
    return answers.toString();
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
        job.environment().variables().keySet().stream()
            .filter(name -> name.matches("(SQUEUE|SCANCEL)_.*|SBATCH_WAIT"))
            .flatMap(name -> Stream.of("-u", name))
            .toList();
    return job.ask(
        job.processes()
            .trusted(Command.of(List.of("env"), Map.of()))
            .then(unset)
            .then(List.of(program))
            .then(arguments));
  }
}
