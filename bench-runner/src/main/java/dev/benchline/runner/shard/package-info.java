/**
 * Divides a suite among machines that do not talk to each other. Each works out the whole division
 * from the benchmarks' names and the durations that it is given, and from nothing else.
 */
@NullMarked
package dev.benchline.runner.shard;

import org.jspecify.annotations.NullMarked;
