/** Reads JMH's results. */
@Internal
@NullMarked
package dev.benchline.core.tool.jmh;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
