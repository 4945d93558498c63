/**
 * The {@code run} workflow: choose the datasets, prepare all of them, and only then measure them,
 * one call at a time. Whatever goes wrong with one dataset becomes its result.
 */
@NullMarked
package dev.benchline.runner.measure;

import org.jspecify.annotations.NullMarked;
