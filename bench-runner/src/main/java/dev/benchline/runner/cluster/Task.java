package dev.benchline.runner.cluster;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One task of a job array, as {@code squeue} lists it.
 *
 * @param job the array's id
 * @param reason why it waits
 */
record Task(long job, int index, String state, String node, String reason) {
  static final String FORMAT = "%F|%K|%T|%N|%r";

  /** Slurm has many other states, and gains more; all of them lead to one of these. */
  private static final ImmutableSet<String> ENDS =
      ImmutableSet.of(
          "BOOT_FAIL",
          "CANCELLED",
          "COMPLETED",
          "DEADLINE",
          "FAILED",
          "NODE_FAIL",
          "OUT_OF_MEMORY",
          "PREEMPTED",
          "TIMEOUT");

  private static final Pattern LINE =
      Pattern.compile("(\\d{1,18})\\|(\\d{1,9})\\|(\\w+)\\|([^|]*)\\|(.*)");

  /** The latest attempt at each index, of lines in {@link #FORMAT}. */
  static Map<Integer, Task> latestIn(String listing) {
    return listing
        .lines()
        .map(line -> LINE.matcher(line.strip()))
        .filter(Matcher::matches)
        .map(
            line ->
                new Task(
                    Long.parseLong(line.group(1)),
                    Integer.parseInt(line.group(2)),
                    line.group(3),
                    line.group(4),
                    line.group(5)))
        .collect(
            toMap(
                Task::index,
                task -> task,
                BinaryOperator.maxBy(
                    comparing((Task task) -> !task.hasEnded()).thenComparingLong(Task::job))));
  }

  boolean hasEnded() {
    return ENDS.contains(state);
  }

  boolean succeeded() {
    return state.equals("COMPLETED");
  }

  boolean timedOut() {
    return state.equals("TIMEOUT");
  }

  /** Whether it waits for something other than its turn, and so may wait for ever. */
  boolean isHeldUp() {
    return state.equals("PENDING")
        && !Set.of("None", "Priority", "Resources", "BeginTime").contains(reason);
  }

  String place() {
    return node.isEmpty() ? "" : " on " + node;
  }
}
