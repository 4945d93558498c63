/** Reads results in a table that a person or a script wrote. */
@Internal
@NullMarked
package dev.benchline.core.tool.csv;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
