/** Finds the steps in history: the revisions at which a series moved to a new level and stayed. */
@NullMarked
package dev.benchline.compare.change;

import org.jspecify.annotations.NullMarked;
