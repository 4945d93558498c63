package dev.benchline.runner.measure;

import dev.benchline.core.Glob;

/**
 * Says where the {@code auto output} of some benchmarks comes from.
 *
 * @param entry empty for the benchmark's own entry point
 * @param file a source of any backend, from the project's root; empty for the benchmark's own
 */
public record ReferenceRule(Glob benchmark, String entry, String file) {}
