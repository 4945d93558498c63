/** A project's own benchmarks, which its harness builds, lists and runs. */
@Internal
@NullMarked
package dev.benchline.runner.benchmark.framework;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
