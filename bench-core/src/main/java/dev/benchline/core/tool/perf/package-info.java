/** Linux's perf, and the folded stacks that flame graphs are made from. */
@Internal
@NullMarked
package dev.benchline.core.tool.perf;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
