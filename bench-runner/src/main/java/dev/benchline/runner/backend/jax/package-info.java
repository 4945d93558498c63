/** The backends for JAX. */
@Internal
@NullMarked
package dev.benchline.runner.backend.jax;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
