/** Kernels, which are compiled into servers that time their own calls. */
@Internal
@NullMarked
package dev.benchline.runner.benchmark.server;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
