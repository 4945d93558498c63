/** Measures inside a benchmark: with perf, with Callgrind, and by tracing it. */
@Internal
@NullMarked
package dev.benchline.runner.probe;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
