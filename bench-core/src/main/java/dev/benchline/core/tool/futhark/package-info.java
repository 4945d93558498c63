/** Reads Futhark's results, pass timings, dumps and graphs. */
@Internal
@NullMarked
package dev.benchline.core.tool.futhark;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
