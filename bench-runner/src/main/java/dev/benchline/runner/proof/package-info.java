/**
 * Builds the new side of a comparison again with deltas of the change undone, in scratch trees.
 * Which deltas to try is decided elsewhere.
 */
@Internal
@NullMarked
package dev.benchline.runner.proof;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
