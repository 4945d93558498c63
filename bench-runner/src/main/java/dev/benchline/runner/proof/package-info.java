/**
 * Builds the new side of a comparison again with parts of the change undone, in scratch trees.
 * Which parts to try is decided elsewhere.
 */
@Internal
@NullMarked
package dev.benchline.runner.proof;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
