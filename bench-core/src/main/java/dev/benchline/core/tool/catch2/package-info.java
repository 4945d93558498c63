/** The results of Catch2. */
@Internal
@NullMarked
package dev.benchline.core.tool.catch2;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
