/** Reads the output of Ascend's profilers. */
@Internal
@NullMarked
package dev.benchline.core.tool.ascend;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
