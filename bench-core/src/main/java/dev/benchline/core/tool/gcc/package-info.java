/** Reads gcc's pass timings and dumps. */
@Internal
@NullMarked
package dev.benchline.core.tool.gcc;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
