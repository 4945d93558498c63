/** Binds Benchline's own harnesses. */
@Internal
@NullMarked
package dev.benchline.runner.harness.builtin;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
