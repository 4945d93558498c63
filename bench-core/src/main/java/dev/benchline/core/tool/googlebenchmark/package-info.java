/** Reads Google Benchmark's results. */
@Internal
@NullMarked
package dev.benchline.core.tool.googlebenchmark;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
