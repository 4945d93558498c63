package dev.benchline.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.benchline.cli.config.Project;
import dev.benchline.compare.review.ReviewInputs;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Progress;
import dev.benchline.core.ShellWords;
import dev.benchline.core.result.ResultInputs;
import dev.benchline.runner.cluster.Cluster;
import dev.benchline.runner.cluster.Collected;
import dev.benchline.runner.cluster.SlurmOptions;
import dev.benchline.runner.cluster.Submission;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;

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

  private final Supplier<ParseResult> typed;

  SlurmFlags(Supplier<ParseResult> typed) {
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
    } else if (!isUsed()
        && typed.get().matchedOptionsSet().stream()
            .anyMatch(option -> REQUESTS.contains(option.longestName()))) {
      throw new BenchlineException(
          String.join(", ", REQUESTS) + " are for Slurm; add --slurm with the number of shards");
    }
  }

  /** Waits for the shards, and has {@code report} turn them into the exit code. */
  int run(Context context, Project project, Progress progress, ToIntFunction<ReviewInputs> report) {
    Submission submission =
        earlier == null
            ? Submission.create(project.store(), taskCommand(), requireNonNull(shards), options())
            : find(earlier, project);
    String resume =
        "benchline "
            + submission.commandName()
            + " --collect "
            + submission.id()
            + (typed.get().hasMatchedOption("--store")
                ? " --store " + ShellWords.quote(project.store().folder().toString())
                : "");
    progress.note("To take this up again, should it stop: " + resume);
    Cluster cluster = new Cluster(progress);
    return Interrupts.guard(
        cluster::cancel,
        () -> {
          Collected collected =
              cluster.collect(submission, isCollecting() ? options() : new SlurmOptions());
          collected.problems().forEach(context.outputs()::warn);
          ReviewInputs joined =
              ReviewInputs.of(collected.files(), new ResultInputs(), project.store());
          if (joined.runs().size() + joined.paired().size() > 1) {
            throw new BenchlineException(
                "the revision, the suite or the durations changed while the shards ran, so they cannot be joined; their files are in "
                    + collected.files().get(0).getParent());
          }
          int exitCode = report.applyAsInt(joined);
          if (collected.problems().isEmpty()) {
            submission.discard();
          }
          return exitCode;
        });
  }

  private Submission find(String id, Project project) {
    Submission submission = Submission.find(project.store(), id);
    Set<String> allowed =
        Sets.union(Set.of("--collect", "--verbose"), Sets.union(OUTPUTS, REQUESTS));
    if (!submission.commandName().equals(typed.get().commandSpec().name())) {
      throw new BenchlineException(
          "collect "
              + id
              + " with \"benchline "
              + submission.commandName()
              + "\", which submitted it");
    } else if (!typed.get().matchedPositionals().isEmpty()
        || !typed.get().matchedOptionsSet().stream()
            .allMatch(option -> allowed.contains(option.longestName()))) {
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

  /** What was typed, less what is for this process. */
  private List<String> taskCommand() {
    List<String> words =
        new ArrayList<>(List.of(launcher().toString(), typed.get().commandSpec().name()));
    for (CommandLine.Model.OptionSpec option : typed.get().matchedOptionsSet()) {
      String name = option.longestName();
      if (OUTPUTS.contains(name) || REQUESTS.contains(name) || name.equals("--slurm")) {
        continue;
      }
      List<String> values =
          option.parameterConsumer() == null ? option.originalStringValues() : option.getValue();
      words.addAll(
          option.arity().max() == 0
              ? List.of(name)
              : values.stream().flatMap(value -> Stream.of(name, value)).toList());
    }
    words.add("--");
    typed
        .get()
        .matchedPositionalsSet()
        .forEach(paths -> words.addAll(paths.originalStringValues()));
    return words;
  }

  private static Path launcher() {
    URI jar = URI.create(Main.class.getProtectionDomain().getCodeSource().getLocation().toString());
    return Path.of(jar).resolve("../../bin/benchline").normalize();
  }
}
