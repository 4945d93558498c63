/** Reads CINN's dumps and graphs. */
@Internal
@NullMarked
package dev.benchline.core.tool.cinn;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
