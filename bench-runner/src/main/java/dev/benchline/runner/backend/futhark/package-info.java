/** The backends of the Futhark compiler. */
@Internal
@NullMarked
package dev.benchline.runner.backend.futhark;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
