/** Reads XLA's pass timings, dumps and HLO graphs. */
@Internal
@NullMarked
package dev.benchline.core.tool.xla;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
