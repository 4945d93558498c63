package dev.benchline.runner.plan;

import dev.benchline.core.Glob;

/**
 * Where the {@code auto output} of some benchmarks comes from. An empty part is the benchmark's
 * own.
 */
public record ReferenceChoice(Glob benchmark, String entry, String file) {}
