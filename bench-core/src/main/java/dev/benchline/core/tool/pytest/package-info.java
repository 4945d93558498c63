/** Reads pytest-benchmark's results. */
@Internal
@NullMarked
package dev.benchline.core.tool.pytest;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
