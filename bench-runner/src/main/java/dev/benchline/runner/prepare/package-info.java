/** Builds all that a side has, of whatever kind. */
@Internal
@NullMarked
package dev.benchline.runner.prepare;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
