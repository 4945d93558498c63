/** Binds Benchline's own backends. */
@Internal
@NullMarked
package dev.benchline.runner.backend.builtin;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
