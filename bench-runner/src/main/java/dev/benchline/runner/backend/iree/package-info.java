/** The backends for MLIR modules under IREE. */
@Internal
@NullMarked
package dev.benchline.runner.backend.iree;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
