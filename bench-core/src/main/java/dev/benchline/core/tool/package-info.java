/**
 * A package for each outside tool, with the readers of its files. They fill the models of the other
 * packages, which do not know them.
 */
@Internal
@NullMarked
package dev.benchline.core.tool;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
