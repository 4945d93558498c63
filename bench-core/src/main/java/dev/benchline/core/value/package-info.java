/**
 * Futhark's value format: arrays of twelve element types, as text or binary. Files may be far
 * larger than the heap, so they are streamed; only a {@link dev.benchline.core.value.Value} is held
 * in memory.
 */
@Internal
@NullMarked
package dev.benchline.core.value;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
