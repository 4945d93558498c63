package dev.benchline.compare.paired;

import dev.benchline.compare.verdict.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * Where a paired test stands.
 *
 * @param interval of the repeat, if there was one, since the first pass was picked for being
 *     extreme
 * @param pairs how many were drawn in all
 * @param unrepeated a change that the first pass showed and no repeat confirmed
 */
public record Decision(
    Verdict verdict, Interval interval, int pairs, @Nullable Verdict unrepeated) {}
