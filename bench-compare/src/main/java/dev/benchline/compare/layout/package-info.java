/**
 * Tells a change in speed from the luck of where the code lies in memory. That luck is real and
 * repeats, so more pairs cannot remove it; only other builds can.
 */
@Internal
@NullMarked
package dev.benchline.compare.layout;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
