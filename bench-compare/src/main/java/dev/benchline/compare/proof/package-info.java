/**
 * Finds the parts of a change that cost the time, by undoing them. The search may look as often as
 * it likes, since only its one answer is tested, and on fresh pairs.
 */
@NullMarked
package dev.benchline.compare.proof;

import org.jspecify.annotations.NullMarked;
