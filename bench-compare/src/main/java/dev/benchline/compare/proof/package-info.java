/**
 * Finds the deltas of a change that cost the time, by undoing them. The search may look as often as
 * it likes, since only its one answer is tested, and on fresh pairs.
 */
@Internal
@NullMarked
package dev.benchline.compare.proof;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
