/** Reads the results of Go's benchmarks. */
@Internal
@NullMarked
package dev.benchline.core.tool.go;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
