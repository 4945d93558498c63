/**
 * Why a GPU's kernel is slower. Many counters move at once, and most are symptoms. So each
 * mechanism is given the time that it would give back, by what bounds the slower launch: its
 * busiest units, its stalls, and its warps in flight.
 */
@Internal
@NullMarked
package dev.benchline.compare.gpu;

import dev.benchline.core.Internal;
import org.jspecify.annotations.NullMarked;
