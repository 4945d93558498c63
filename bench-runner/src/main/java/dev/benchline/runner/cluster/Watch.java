package dev.benchline.runner.cluster;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Progress;
import dev.benchline.core.result.Shard;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.suite.SourceText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides, from each look at the queue, which shards are over and which to submit. */
final class Watch {
  private static final int MAX_ATTEMPTS = 3;

  private final Submission submission;
  private final Function<List<Shard>, String> submit;
  private final Progress progress;
  private final Set<Shard> open;
  private final Multiset<Shard> attempts = HashMultiset.create();
  private final Set<String> reasonsGiven = new HashSet<>();
  private final List<String> problems = new ArrayList<>();

  /** {@code submit} returns the id of the job. */
  Watch(Submission submission, Function<List<Shard>, String> submit, Progress progress) {
    this.submission = submission;
    this.submit = submit;
    this.progress = progress;
    this.open = new LinkedHashSet<>(submission.shards());
  }

  /**
   * The files are looked at after the queue, so a task that ends in between is not taken for lost.
   */
  void update(Map<Integer, Task> queue) {
    List<Shard> wanted = new ArrayList<>();
    for (Shard shard : List.copyOf(open)) {
      Task task = queue.get(shard.index());
      if (Files.exists(submission.result(shard))) {
        close(shard, "done" + (task == null ? "" : task.place()));
      } else if (task != null && (!task.hasEnded() || task.succeeded())) {
        // A network file system may show the file of one that has succeeded only a minute later.
        attempts.setCount(shard, 0, 1);
        if (task.isHeldUp() && reasonsGiven.add(task.reason())) {
          progress.note("Shard " + shard + " is held up: " + task.reason());
        }
      } else if (!attempts.contains(shard) || retries(shard, task)) {
        wanted.add(shard);
      }
    }
    if (!wanted.isEmpty()) {
      wanted.forEach(shard -> Workspace.delete(submission.refusal(shard)));
      progress.note(
          "Submitted "
              + wanted.size()
              + " of "
              + submission.shards().size()
              + " shards as job "
              + submit.apply(wanted));
      attempts.addAll(wanted);
    }
    long running = queue.values().stream().filter(task -> task.state().equals("RUNNING")).count();
    progress.working(
        running + " running, " + Math.max(0, open.size() - running) + " waiting", Double.NaN);
  }

  /** Gives the shard up, unless its task was lost by chance. */
  private boolean retries(Shard shard, @Nullable Task task) {
    String ending = task == null ? "left the queue" : "ended as " + task.state() + task.place();
    if (task != null && task.timedOut()) {
      giveUp(shard, "reached its time limit; allow more with --time-limit, or use more shards");
    } else if (Files.exists(submission.refusal(shard))) {
      giveUp(shard, "could not run" + (task == null ? "" : task.place()) + ": " + complaint(shard));
    } else if (attempts.count(shard) >= MAX_ATTEMPTS) {
      Path log = submission.log(shard);
      giveUp(
          shard,
          "was lost "
              + MAX_ATTEMPTS
              + " times, and last "
              + ending
              + "; "
              + (Files.exists(log)
                  ? "see " + log
                  : "it wrote no log, so check that the nodes can write to "
                      + submission.store().folder()));
    } else {
      progress.note("Shard " + shard + " " + ending + " without a result");
    }
    return open.contains(shard);
  }

  private String complaint(Shard shard) {
    Path log = submission.log(shard);
    Stream<String> lines = Files.exists(log) ? SourceText.read(log).lines() : Stream.of();
    return Streams.findLast(lines.filter(line -> line.startsWith("benchline: ")))
            .map(line -> line.substring(line.indexOf(' ') + 1) + "; ")
            .orElse("")
        + "see "
        + log;
  }

  private void giveUp(Shard shard, String why) {
    problems.add("shard " + shard + " " + why);
    close(shard, "given up");
  }

  private void close(Shard shard, String outcome) {
    open.remove(shard);
    progress.finished("shard " + shard, outcome, Double.NaN);
  }

  boolean isOver() {
    return open.isEmpty();
  }

  Collected collected() {
    List<Path> files =
        submission.shards().stream()
            .flatMap(
                shard ->
                    Stream.of(submission.result(shard), submission.unfinishedResult(shard))
                        .filter(Files::exists)
                        .limit(1))
            .toList();
    if (files.isEmpty()) {
      throw new BenchlineException("no shard has a result; " + problems.get(0));
    }
    return new Collected(files, problems);
  }
}
