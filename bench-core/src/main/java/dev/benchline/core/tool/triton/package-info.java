/** The results of Triton's benchmarks. */
@Internal
@NullMarked
package dev.benchline.core.tool.triton;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
