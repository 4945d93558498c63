package dev.benchline.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.benchline.compare.review.ReviewInputs;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Progress;
import dev.benchline.core.ShellWords;
import dev.benchline.core.result.ResultInputs;
import dev.benchline.core.store.Store;
import dev.benchline.runner.cluster.Cluster;
import dev.benchline.runner.cluster.Collected;
import dev.benchline.runner.cluster.SlurmOptions;
import dev.benchline.runner.cluster.Submission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that hand a command's shards to Slurm. */
final class SlurmFlags {
  private static final ImmutableSet<String> REQUESTS =
      ImmutableSet.of("--partition", "--gpus", "--exclusive", "--time-limit", "--sbatch");

  /** Those that say what becomes of the joined result. */
  private static final ImmutableSet<String> OUTPUTS =
      ImmutableSet.of(
          "--store", "--save", "--json", "--no-record", "--format", "--output", "--fail-on");

  /** All that say where the work is done, and not what it is. */
  static final ImmutableSet<String> PLACING =
      ImmutableSet.<String>builder()
          .add("--shard", "--durations", "--slurm", "--collect")
          .addAll(REQUESTS)
          .build();

  @Option(
      names = "--slurm",
      paramLabel = "N",
      description = "Run N shards as a Slurm job array, wait for them and join them.")
  @Nullable Integer shards;

  @Option(names = "--partition", paramLabel = "NAME", description = "Slurm's partition.")
  @Nullable String partition;

  @Option(
      names = "--gpus",
      paramLabel = "[TYPE:]N",
      description = "The GPUs that Slurm gives each shard.")
  @Nullable String gpus;

  @Option(names = "--exclusive", description = "Slurm gives each shard a node to itself.")
  boolean exclusive;

  @Option(
      names = "--time-limit",
      paramLabel = "SECONDS",
      description = "Slurm's limit for each shard, as in 30m or 2h.")
  @Nullable Duration timeLimit;

  @Option(names = "--sbatch", paramLabel = "OPTION", description = "Give this option to sbatch.")
  List<String> sbatchOptions = new ArrayList<>();

  @Option(
      names = "--collect",
      paramLabel = "ID",
      description = "Finish an earlier --slurm, whose command died or was stopped.")
  @Nullable String earlier;

  private final Supplier<TypedCommand> typed;

  SlurmFlags(Supplier<TypedCommand> typed) {
    this.typed = typed;
  }

  boolean isUsed() {
    return shards != null || isCollecting();
  }

  boolean isCollecting() {
    return earlier != null;
  }

  void check(boolean isOneShard) {
    if (isOneShard && isUsed()) {
      throw new BenchlineException("--slurm runs every shard, so it takes no --shard");
    } else if (!isUsed() && !Collections.disjoint(typed.get().options(), REQUESTS)) {
      throw new BenchlineException(
          String.join(", ", REQUESTS) + " are for Slurm; add --slurm with the number of shards");
    }
  }

  /** Waits for the shards, and has {@code report} turn them into the exit code. */
  int run(Context context, Progress progress, ToIntFunction<ReviewInputs> report) {
    Store store = context.benchline().store();
    Submission submission =
        earlier == null
            ? Submission.create(
                store,
                context.environment().folder(),
                taskCommand(),
                requireNonNull(shards),
                options())
            : find(earlier, store);
    String resume =
        "benchline "
            + submission.commandName()
            + " --collect "
            + submission.id()
            + (typed.get().options().contains("--store")
                ? " --store " + ShellWords.quote(store.folder().toString())
                : "");
    progress.note("To take this up again, should it stop: " + resume);
    Cluster cluster = new Cluster(progress, context.environment());
    return Interrupts.guard(
        cluster::cancel,
        () -> {
          Collected collected =
              cluster.collect(submission, isCollecting() ? options() : new SlurmOptions());
          collected.problems().forEach(context.outputs()::warn);
          ReviewInputs joined = ReviewInputs.of(collected.files(), new ResultInputs(), store);
          if (joined.runs().size() + joined.paired().size() > 1) {
            throw new BenchlineException(
                "the revision, the suite or the durations changed while the shards ran, so they cannot be joined; their files are in "
                    + collected.files().get(0).getParent());
          }
          int exitCode = report.applyAsInt(joined);
          // The shards' files are the only copy until the joined result is saved.
          if (collected.problems().isEmpty() && !context.hasFailed()) {
            submission.discard();
          }
          return exitCode;
        });
  }

  private Submission find(String id, Store store) {
    Submission submission = Submission.find(store, id);
    Set<String> allowed =
        Sets.union(Set.of("--collect", "--verbose"), Sets.union(OUTPUTS, REQUESTS));
    if (!submission.commandName().equals(typed.get().spec().name())) {
      throw new BenchlineException(
          "collect "
              + id
              + " with \"benchline "
              + submission.commandName()
              + "\", which submitted it");
    } else if (!typed.get().paths().isEmpty() || !allowed.containsAll(typed.get().options())) {
      throw new BenchlineException(
          "a submission knows what to measure, so --collect takes only "
              + String.join(", ", Sets.union(OUTPUTS, REQUESTS)));
    }
    return submission;
  }

  private SlurmOptions options() {
    SlurmOptions options = new SlurmOptions();
    Optional.ofNullable(partition).ifPresent(options::partition);
    Optional.ofNullable(gpus).ifPresent(options::gpus);
    Optional.ofNullable(timeLimit).ifPresent(options::timeLimit);
    sbatchOptions.forEach(options::sbatch);
    return exclusive ? options.exclusive() : options;
  }

  private List<String> taskCommand() {
    return typed.get().without(Sets.union(Set.of("--slurm"), Sets.union(OUTPUTS, REQUESTS)));
  }
}
