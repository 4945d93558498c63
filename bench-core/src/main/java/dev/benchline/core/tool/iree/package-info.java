/** Reads IREE's dispatch graphs, and the results of its benchmark suite. */
@Internal
@NullMarked
package dev.benchline.core.tool.iree;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
