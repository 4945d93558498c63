/** Reads the timings of nvcc and the reports of Nsight Systems. */
@Internal
@NullMarked
package dev.benchline.core.tool.nvidia;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
