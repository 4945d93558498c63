/** Reads hyperfine's results. */
@Internal
@NullMarked
package dev.benchline.core.tool.hyperfine;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
