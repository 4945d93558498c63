/** The results of airspeed velocity. */
@Internal
@NullMarked
package dev.benchline.core.tool.asv;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
