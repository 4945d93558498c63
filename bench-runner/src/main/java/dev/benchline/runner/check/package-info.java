/**
 * Compares results with what was expected, a chunk at a time, so that their size does not matter.
 */
@NullMarked
package dev.benchline.runner.check;

import org.jspecify.annotations.NullMarked;
