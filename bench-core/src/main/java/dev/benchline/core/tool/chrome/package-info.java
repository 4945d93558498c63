/** Reads Chrome traces, as PyTorch, XLA and Ascend write them. */
@Internal
@NullMarked
package dev.benchline.core.tool.chrome;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
