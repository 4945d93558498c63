/** The benchmarks of a Python project that uses pytest-benchmark. */
@Internal
@NullMarked
package dev.benchline.runner.harness.pytest;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
