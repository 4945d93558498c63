/** Reads MLIR's pass timings and IR dumps. */
@Internal
@NullMarked
package dev.benchline.core.tool.mlir;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
