/** What the backends and commands that start Python share. */
@Internal
@NullMarked
package dev.benchline.runner.backend.python;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
