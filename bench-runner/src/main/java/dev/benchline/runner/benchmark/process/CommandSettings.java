package dev.benchline.runner.benchmark.process;

import java.time.Duration;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * How {@code vs} runs its commands.
 *
 * @param shell null for one only where a command needs it; {@code none} for none
 * @param input a file for the standard input, or null
 * @param output {@code pipe}, {@code null}, {@code inherit} or a file
 * @param ignoredStatuses the exit statuses that are no failure
 */
public record CommandSettings(
    int warmups,
    @Nullable String shell,
    @Nullable String input,
    String output,
    IntPredicate ignoredStatuses,
    Duration timeout) {}
