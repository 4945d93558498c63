/**
 * Runs and their measurements, and readers for the files that hold them. A failure is a result like
 * any other, never a gap or a zero. Times are in nanoseconds.
 */
@NullMarked
package dev.benchline.core.result;

import org.jspecify.annotations.NullMarked;
