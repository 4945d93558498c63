/** What a profiler counts in one launch of a GPU's kernel. */
@Internal
@NullMarked
package dev.benchline.core.gpu;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
