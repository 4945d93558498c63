/** The benchmarks of a CMake project. */
@Internal
@NullMarked
package dev.benchline.runner.harness.cmake;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
