/** Valgrind's Callgrind. */
@Internal
@NullMarked
package dev.benchline.core.tool.valgrind;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
