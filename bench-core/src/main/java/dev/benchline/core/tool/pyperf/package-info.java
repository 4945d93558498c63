/** The results of pyperf. */
@Internal
@NullMarked
package dev.benchline.core.tool.pyperf;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
