/**
 * The {@code ab} workflow: check both sides, measure pairs until each timing has a verdict, and
 * keep the result.
 */
@NullMarked
package dev.benchline.compare.ab;

import org.jspecify.annotations.NullMarked;
