/** The benchmarks of a Meson project. */
@Internal
@NullMarked
package dev.benchline.runner.harness.meson;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
