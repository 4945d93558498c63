/** The benchmarks of a Cargo crate or workspace. */
@Internal
@NullMarked
package dev.benchline.runner.harness.cargo;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
