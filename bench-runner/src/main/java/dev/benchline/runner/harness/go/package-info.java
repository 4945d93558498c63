/** The benchmarks of a Go module. */
@Internal
@NullMarked
package dev.benchline.runner.harness.go;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
